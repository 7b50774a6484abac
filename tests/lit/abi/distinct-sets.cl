// Each kernel takes a set of its own, and counts its bindings from 0.
// RUN: %compile %s -o %t.spv -distinct-kernel-descriptor-sets -pod-ubo && %abi | FileCheck %s

kernel void first(global int *a, int n) { *a = n; }
// CHECK: ArgumentStorageBuffer 0 0 0
// CHECK: ArgumentPodUniform 1 0 1 0 4

kernel void second(int n, global int *a, global int *b) { *a = *b + n; }
// CHECK: ArgumentStorageBuffer 1 1 0
// CHECK: ArgumentStorageBuffer 2 1 1
// CHECK: ArgumentPodUniform 0 1 2 0 4
