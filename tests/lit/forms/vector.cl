// An aligned vector is one load and one store, through a cast too.
// RUN: %disasm %s | FileCheck %s --implicit-check-not='OpLoad %float' --implicit-check-not=OpStore
kernel void twice(global float4 *out, global const float *in) {
  size_t id = get_global_id(0);
  out[id] = 2 * ((global const float4 *)in)[id];
}
// CHECK: OpLoad %v4float
// CHECK: [[PRODUCT:%[a-z_0-9]+]] = OpFMul %v4float
// CHECK: OpStore {{.*}} [[PRODUCT]]
