// An error about a kernel as a whole stands at its definition.
// RUN: not %vulcl %s -pod-ubo -max-ubo-size=16 -o %t.spv 2>&1 | FileCheck %s
// CHECK: whole_kernel.cl:[[@LINE+2]]:1: error: the arguments of kernel `k`
// CHECK-NEXT: | kernel void k(
kernel void k(global float16 *out, float16 value) { *out = value; }
