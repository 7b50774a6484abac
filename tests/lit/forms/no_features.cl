// Merged pointers need no VariablePointers. A program with no 64-bit type needs no Int64, though LLVM
// copies this struct as an i64 and sums this loop in 33 bits.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=VariablePointers --implicit-check-not=Int64
// RUN: %disasm %s -O0 | FileCheck %s --implicit-check-not=VariablePointers --implicit-check-not=Int64
typedef struct { uint x, y; } Pair;
kernel void merge(global Pair *a, global Pair *b, local Pair *l, uint n) {
  global Pair *p = n & 1 ? a : b;
  uint sum = 0;
  for (uint i = 0; i < n; i++) sum += i;
  for (global Pair *end = p + n; p != end; p++) *l++ = *p;
  a->x = mul_hi(sum, l[-1].y);
}
// CHECK: OpEntryPoint GLCompute {{.*}} "merge"
