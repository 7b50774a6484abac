// The launch's values come first, in a fixed order, and those that only dead code asks for count too.
// RUN: %compile %s -o %t.spv -cl-std=CL3.0 -global-offset && %abi | FileCheck %s

kernel void k(int n, global uint *out, long m) {
  size_t unused = get_num_groups(0);
  out[get_global_id(0)] = n + m + get_group_id(0) + get_global_size(0) + get_enqueued_local_size(0);
}
// CHECK-DAG: PushConstantGlobalOffset 0 12
// CHECK-DAG: PushConstantEnqueuedLocalSize 16 12
// CHECK-DAG: PushConstantGlobalSize 32 12
// CHECK-DAG: PushConstantRegionOffset 48 12
// CHECK-DAG: PushConstantNumWorkgroups 64 12
// CHECK-DAG: PushConstantRegionGroupOffset 80 12
// CHECK-DAG: ArgumentPodPushConstant 0 96 4
// CHECK-DAG: ArgumentPodPushConstant 2 104 8
