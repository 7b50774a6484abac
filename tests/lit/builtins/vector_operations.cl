// Cheap builtins stay vector operations, also when one argument is a scalar.
// RUN: %compile %s -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpFunctionCall
kernel void k(global int4 *p, global float4 *q, int limit) { *q = convert_float4(min(*p, limit)); }
// CHECK: OpExtInst %v4{{.*}} SMin
// CHECK: OpConvertSToF %v4float
