// Types, constants and equal resources are declared once.
// RUN: %disasm %s | FileCheck %s --implicit-check-not='OpConstant %uint 1234' --implicit-check-not=OpTypeRuntimeArray \
// RUN:   --implicit-check-not='OpVariable %_ptr_StorageBuffer'
// CHECK-DAG: OpConstant %uint 1234
// CHECK-DAG: OpTypeRuntimeArray %uint
// CHECK-DAG: OpVariable %_ptr_StorageBuffer
kernel void a(global int *p) { *p ^= 1234; }
kernel void b(global uint *p) { *p *= 1234; }
