// A table that work-items look up at different places moves to local memory, unless the host gives it a buffer.
// RUN: %disasm %s | FileCheck %s
// RUN: %disasm %s -DSEED=n | FileCheck %s --check-prefix=STAYS
// RUN: %disasm %s -module-constants-in-storage-buffer | FileCheck %s --check-prefix=STAYS
// RUN: %disasm %s -DMORE=',local int *scratch' | FileCheck %s --check-prefix=STAYS
#ifndef SEED
#define SEED get_global_id(0)
#endif
#ifndef MORE
#define MORE
#endif
constant uint next[32] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7};
kernel void walk(global uint *out, uint n MORE) {
  uint at = SEED;
  for (uint i = 0; i < n; i++) at = next[(at + i) & 31];
  out[get_global_id(0)] = at;
}
// CHECK: OpVariable {{.*}} Workgroup
// CHECK: OpControlBarrier
// STAYS-NOT: OpControlBarrier
