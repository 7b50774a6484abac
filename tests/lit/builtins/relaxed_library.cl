// Relaxed math frees the program's arithmetic, but not the library's, which counts on each rounding.
// RUN: %disasm %s -cl-fast-relaxed-math > %t
// RUN: grep -c NoContraction %t > %t.decorated
// RUN: grep -cE 'OpF(Add|Sub|Mul) | Fma ' %t | diff - %t.decorated
// RUN: %disasm %s -cl-fast-relaxed-math -DOWN | FileCheck %s --implicit-check-not=NoContraction
#ifdef OWN
kernel void k(global double *p) { p[0] = (p[1] + p[2]) - p[3] * p[4]; }
#else
kernel void k(global double *p) { p[0] = exp(p[0]); }
#endif
// CHECK: OpFAdd
