// A kernel's own cluster is reflected whole or not at all. In the module's push constants it always is.
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s
// RUN: %compile %s -o %t.spv -global-offset-push-constant && %abi | FileCheck %s --check-prefix=SHARED

kernel void none(global int *out, int a) { out[get_global_id(0)] = 1; }
// CHECK:     Kernel 2 0
// CHECK-NOT: ArgumentPod
// SHARED:    ArgumentPodPushConstant 1 16 4

kernel void one(global int *out, int a, int b) { *out = b; }
// CHECK:      Kernel 3 0
// CHECK:      ArgumentPodPushConstant 1 0 4
// CHECK-NEXT: ArgumentPodPushConstant 2 4 4
// SHARED:     Kernel 3 0
