// A table that a short loop walks becomes operands, and needs no buffer.
// RUN: %disasm -module-constants-in-storage-buffer %s | FileCheck %s --implicit-check-not=OpLoopMerge --implicit-check-not=ConstantData
constant int taps[3] = {101, 102, 103};
kernel void filter(global int *x, int stride) {
  int total = 0;
  for (int i = 0; i < 3; i++) total += taps[i] * x[i * stride];
  x[0] = total;
}
// CHECK: OpIMul {{.*}}_101
// CHECK: OpIMul {{.*}}_102
// CHECK: OpIMul {{.*}}_103
