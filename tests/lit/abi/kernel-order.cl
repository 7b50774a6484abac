// Kernels with a long vector by value take their numbers first, backwards, and those with an image last.
// RUN: %compile %s -o %t.spv -distinct-kernel-descriptor-sets && %abi | FileCheck %s

kernel void image(global int *out, read_only image2d_t in) { *out = get_image_width(in); }
// CHECK: ArgumentStorageBuffer 0 3 0
kernel void plain(global int8 *out) { *out = 1; }
// CHECK: ArgumentStorageBuffer 0 2 0
kernel void eight(global int *out, char8 v) { *out = v.s7; }
// CHECK: ArgumentStorageBuffer 0 1 0
kernel void sixteen(global int *out, int16 v) { *out = v.sf; }
// CHECK: ArgumentStorageBuffer 0 0 0
