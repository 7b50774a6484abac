// Loops and switches are SPIR-V's own, and `fma` is the instruction.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=OpFunctionCall
kernel void machine(global float *x, global const int *code, int n) {
  for (int i = 0; i < n; i++) {
    switch (code[i]) {
    case 1: x[0] = fma(x[1], x[2], x[3]); break;
    case 5: x[i] = 0; break;
    case 9: x[4] += x[n]; break;
    }
  }
}
// CHECK: OpLoopMerge
// CHECK: OpSwitch {{%[a-z_0-9]+ %[a-z_0-9]+}} 1 {{%[a-z_0-9]+}} 5 {{%[a-z_0-9]+}} 9
// CHECK: OpExtInst %float {{.*}} Fma
