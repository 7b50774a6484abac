// `noinline` keeps a function in the module, but does not bind the driver: a real call is slow, and on NVIDIA
// one that only some lanes make can lose the device.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=DontInline
__attribute__((noinline)) float wave(float x) { return sin(x); }
kernel void waves(global float *x) { x[0] = wave(x[1]); }
// CHECK: OpFunctionCall %float
