// NVIDIA's driver takes NonWritable for a fact about the block's type, and moves reads of such a buffer past
// stores to any other. So a read-only buffer has a type of its own, and one that may be written is not read-only.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=NonWritable
kernel void apart(global int *restrict out, global const int *restrict in) { out[0] = in[0]; }
kernel void maybe_one(global float *out, global const float *in) { out[0] = in[0], out[5] = in[5]; }
// CHECK: OpDecorate [[IN:%[a-z_0-9]+]] NonWritable
// CHECK: [[IN]] = OpVariable [[TYPE:%[a-zA-Z_0-9]+]] StorageBuffer
// CHECK-NOT: OpVariable [[TYPE]] StorageBuffer
