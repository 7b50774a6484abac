// Kernels share one table of bindings, by argument position. A `local` pointer takes no binding, an unused
// argument none unless its info is wanted, and a kernel's own push constants use up a number.
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s --match-full-lines
// RUN: %compile %s -o %t.spv -cl-kernel-arg-info && %abi | FileCheck %s --check-prefix=INFO

kernel void first(int n, global int *unused, local int *scratch, global int *out) {
  scratch[get_local_id(0)] = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = scratch[0];
}
// CHECK:      Kernel 4 0
// CHECK-NEXT: ArgumentWorkgroup 2 3 4
// CHECK-NEXT: ArgumentStorageBuffer 3 0 0
// CHECK-NEXT: ArgumentPodPushConstant 0 0 4
// INFO:       ArgumentStorageBuffer 1 0 0
// INFO:       ArgumentStorageBuffer 3 0 1

kernel void second(global int *a, global int *b, global int *c, global int *d) { *a = *b + *c + *d; }
// CHECK:      Kernel 4 0
// CHECK-NEXT: ArgumentStorageBuffer 0 0 2
// CHECK-NEXT: ArgumentStorageBuffer 1 0 3
// CHECK-NEXT: ArgumentStorageBuffer 2 0 0
// CHECK-NEXT: ArgumentStorageBuffer 3 0 1
