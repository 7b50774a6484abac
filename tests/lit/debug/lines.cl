// -gline-tables-only gives lines alone, and the default gives nothing.
// RUN: %disasm -gline-tables-only %s | FileCheck %s --implicit-check-not=OpName --implicit-check-not=DebugInfo
// RUN: %disasm %s | FileCheck %s --check-prefix=NONE --implicit-check-not=OpLine --implicit-check-not=OpName
// NONE: OpStore

// CHECK: [[FILE:%[0-9]+]] = OpString "{{.*}}lines.cl"
// CHECK: OpSource OpenCL_C 0 [[FILE]]{{$}}
int twice(int x) { return x << 1; }

kernel void k(global int *p, int n) {
  // CHECK: OpLine [[FILE]] 8 29
  // CHECK-NEXT: OpShiftLeftLogical
  p[0] = twice(n);
  // A line ends with its block, so the next block states its own.
  // CHECK: OpLabel
  // CHECK-NEXT: OpLine [[FILE]] [[@LINE+1]]
  if (n > 4) p[n] = 7;
}
