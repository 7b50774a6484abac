// Sobel's filter: each channel becomes the steepness of the picture there.
constant sampler_t TEXELS = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t picture, write_only image2d_t result) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float3 across = 0, down = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++) {
      float3 colour = read_imagef(picture, TEXELS, at + (int2)(x, y)).xyz;
      across += x * (y ? 1 : 2) * colour;
      down += y * (x ? 1 : 2) * colour;
    }
  write_imagef(result, at, (float4)(hypot(across, down) / 2, 1));
}
