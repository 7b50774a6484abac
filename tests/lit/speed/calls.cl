// Only the program's own `noinline` binds the driver: a real call in `sin` slows its common path.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=DontInline
__attribute__((noinline)) float wave(float x) { return sin(x); }
kernel void waves(global float *x) { x[0] = wave(x[1]); }
// CHECK: OpFunction %float DontInline
