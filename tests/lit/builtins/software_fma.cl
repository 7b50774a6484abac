// `fma` is the instruction only where that is known to round once.
// RUN: %disasm %s | FileCheck %s --check-prefix=FUSED
// RUN: %disasm %s --target=vulkan1.1 -use-native-builtins=fma | FileCheck %s --check-prefix=FUSED
// RUN: %disasm %s --target=vulkan1.1 | FileCheck %s
kernel void k(global float *p) { p[0] = fma(p[1], p[2], p[3]) + __builtin_fmaf(p[4], p[5], p[6]); }
// FUSED-NOT: OpFunctionCall
// FUSED-COUNT-2: Fma
// CHECK: OpFunctionCall
