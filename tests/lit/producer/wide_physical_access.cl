// An access by address promises no more than the 16 bytes to which a host must align a buffer.
// RUN: %disasm %s -arch=spir64 -physical-storage-buffers | FileCheck %s
kernel void k(global ulong4 *data) { data[0] += data[1]; }
// CHECK: OpLoad %v4ulong {{.*}} Aligned 16
// CHECK: OpStore {{.*}} Aligned 16
