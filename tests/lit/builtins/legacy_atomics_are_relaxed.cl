// Stronger semantics make a histogram several times slower.
// RUN: %compile %s -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
kernel void k(global uint *bins, global uint *p) { atomic_add(bins + *p, 5); }
// CHECK: OpAtomicIAdd %uint %{{.*}} %uint_1 %uint_0 %uint_5
