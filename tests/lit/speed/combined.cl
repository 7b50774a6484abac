// What drivers do not see: a `double` literal that changes nothing, and a private table that is never written.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=Float64 --implicit-check-not=OpStore
kernel void halve(global float *x, int n) {
  const float scales[6] = {1, 2, 3, 5, 8, 13};
  x[0] = scales[n] * 0.5;
}
// CHECK: OpFMul %float {{.*}} %float_0_5
// CHECK: OpStore
