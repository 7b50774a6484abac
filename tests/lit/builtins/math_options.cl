// Each option reaches the instructions.
// RUN: %disasm %s | FileCheck %s --check-prefixes=ALL,FULL --implicit-check-not=" Sin "
// RUN: %disasm %s -cl-finite-math-only | FileCheck %s --check-prefix=ALL --implicit-check-not=" Sin "
// RUN: %disasm %s -use-native-builtins=sin | FileCheck %s --check-prefixes=ALL,SIN --implicit-check-not=" Atan "
// RUN: %disasm %s -cl-fast-relaxed-math | FileCheck %s --check-prefixes=ALL,SIN --implicit-check-not=" Atan "
// RUN: %disasm %s -cl-native-math | FileCheck %s --check-prefixes=ALL,SIN,ATAN
// RUN: %disasm %s -rounding-mode-rte=32 -denorm-preserve=32 | FileCheck %s --check-prefix=KEEP
// RUN: %disasm %s -denorm-flush-to-zero=32 | FileCheck %s --check-prefix=FLUSH
kernel void k(global float *p) {
  p[0] = sin(p[0]);
  p[1] = atan(p[1]);
  p[2] = native_cos(p[2]);
}
// FULL: SignedZeroInfNanPreserve 32
// SIN: OpExtInst %float %{{.*}} Sin
// ATAN: OpExtInst %float %{{.*}} Atan
// ALL: OpExtInst %float %{{.*}} Cos
// KEEP-DAG: DenormPreserve 32
// KEEP-DAG: RoundingModeRTE 32
// FLUSH: DenormFlushToZero 32
