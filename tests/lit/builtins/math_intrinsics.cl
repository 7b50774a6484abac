// LLVM's math intrinsics reach the library, as they must for bitcode from other front ends.
// RUN: %compile %s -o %t.spv
kernel void k(global float4 *p, global double *q, int n) {
  *p = __builtin_elementwise_sin(*p) + __builtin_ldexpf(p->x, n);
  *q = __builtin_pow(q[0], q[1]) + __builtin_powi(q[2], n);
}
