// clvk refuses the capability that keeps NaNs and the sign of zero, so a driver must not get to fold these.
// RUN: %compile --compat=clspv %s -o %t.spv -w
// RUN: %vulcl run %t.spv -g 4 'float[]=inf,nan,-0.0,-2' \
// RUN:   'uint4[4] -> 1,1,1,0x7f800000,1,1,1,1,0x80000000,0,0,0,0x80000000,0,0,0xc0000000'

static uint bits(float x) { return isnan(x) ? 1 : as_uint(x); }

kernel void k(global const float *in, global uint4 *out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = (uint4)(bits(x * 0.0f), bits(-0.0f * x), bits(x - x), bits(x + 0.0f));
}
