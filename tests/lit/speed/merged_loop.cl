// A loop over aligned floats loads four at a time, and stays a loop.
// RUN: %disasm %s | FileCheck %s --implicit-check-not='OpLoad %float'
// RUN: %disasm -arch=spir64 %s | FileCheck %s --implicit-check-not='OpLoad %float'
kernel void sum(global float *out, global const float *rows) {
  int row = get_global_id(0);
  float total = 0;
  for (int i = 0; i < 64; i++) total += rows[64 * row + i];
  out[row] = total;
}
// CHECK: OpPhi
// CHECK: OpLoad %v4float
// CHECK-NOT: OpLoad %v4float
