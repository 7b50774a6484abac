// The program behind the other files here, which are samples of version 1 of each format. Never remake
// them: they stand for files that users already have. A new version adds files of its own.
typedef struct {
  char tag;
  float weight;
  short pair[2];
} Item;

constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
global int launches = 10;

kernel void weigh(global float *out, constant Item *items, Item extra, local float *scratch, float2 scale) {
  size_t i = get_local_id(0);
  scratch[i] = items[get_global_id(0) - get_global_offset(0)].weight + extra.pair[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = scratch[1 - i] * scale.y;
  if (i == 0)
    printf("%s %d\n", "launch", ++launches);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void pick(global float *out, read_only image2d_t picture, sampler_t sampler) {
  out[2] = read_imagef(picture, NEAREST, (int2)(5, 0)).x + read_imagef(picture, sampler, (float2)(1.25f, 0)).x;
}
