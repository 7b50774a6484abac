// An overload is shown by its parameter types, and not by its symbol.
// RUN: not %vulcl %s -o %t.spv 2>&1 | FileCheck %s
__attribute__((overloadable)) float missing(float4, int);
kernel void k(global float4 *p) { p->x = missing(*p, 1); }
// CHECK: error: call of undefined function `missing(float4, int)`
