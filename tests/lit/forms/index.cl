// `a[i]` is one access chain on `i`, with no multiplication or shift, for either width of pointer.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=OpIMul --implicit-check-not=OpShift
// RUN: %disasm %s -arch=spir64 | FileCheck %s --implicit-check-not=OpIMul --implicit-check-not=OpShift
kernel void gather(global float *out, global const ushort *in, global const int *where) {
  size_t id = get_global_id(0);
  out[id] = in[where[id]];
}
// CHECK: [[ID:%[a-z_0-9]+]] = OpCompositeExtract %uint
// CHECK: [[WHERE:%[a-z_0-9]+]] = OpAccessChain %_ptr_StorageBuffer_uint {{.*}} %uint_0 [[ID]]
// CHECK: [[I:%[a-z_0-9]+]] = OpLoad %uint [[WHERE]]
// CHECK: OpAccessChain %_ptr_StorageBuffer_ushort {{.*}} %uint_0 [[I]]
// CHECK: OpAccessChain %_ptr_StorageBuffer_float {{.*}} %uint_0 [[ID]]
