// Kernels share the copies of a helper, but two arrays of one kernel never become one.
// RUN: %compile %s -o %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not='= OpFunction %'
// The three kernels, and five helpers.
// CHECK-COUNT-8: = OpFunction %
// RUN: %vulcl run %t.spv --kernel one 'int[2]=3,0 -> 3,18'
// RUN: %vulcl run %t.spv --kernel two 'int[2]=3,10 -> 18,46'
// RUN: %vulcl run %t.spv --kernel swapped 'int[2]=3,10 -> 46,18'

// Two copies, as many as one kernel has arrays.
__attribute__((noinline)) void fill(int *p, int first) {
  for (int i = 0; i < first % 7 + 4; i++) p[i] = first + i;
}
// Two copies.
__attribute__((noinline)) int sum(const int *p, int n) {
  int total = 0;
  for (int i = 0; i < n % 7 + 1; i++) total += p[i];
  return total;
}
// One copy, since the kernels' buffers have the same binding.
__attribute__((noinline)) void put(global int *out, int at, int value) { out[at] = value; }

kernel void one(global int *io) {
  int a[10];
  fill(a, io[0]);
  io[1] = sum(a, io[0]);
}

kernel void two(global int *io) {
  int a[10], b[10], x = io[0], y = io[1];
  fill(a, x), fill(b, y);
  put(io, 0, sum(a, x)), put(io, 1, sum(b, y));
}

kernel void swapped(global int *io) {
  int a[10], b[10], x = io[0], y = io[1];
  fill(b, y), fill(a, x);
  put(io, 1, sum(a, x)), put(io, 0, sum(b, y));
}
