// clvk refuses the capabilities for relative shuffles and clusters, and needs none for halves in memory.
// RUN: %disasm %s --compat=clspv -spv-version=1.6 -fp16=0 | FileCheck %s
kernel void k(global float *p, global half *h) {
  vstore_half(sub_group_clustered_rotate(vload_half(1, h), 1, 4u), 0, h);
}
// CHECK-NOT: OpCapability {{Float16|.*Clustered|.*Relative}}
// CHECK: OpGroupNonUniformShuffle
