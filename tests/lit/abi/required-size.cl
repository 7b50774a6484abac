// The work-group size is specialised unless the source fixes it for all code that reads it.
// RUN: %compile %s -o %t.spv -DSIZE=4 && %abi | FileCheck %s --implicit-check-not=SpecConstantWorkgroupSize
// RUN: %vulcl run %t.spv -k reads -g 4 'uint[1] -> 4'
// RUN: %compile %s -o %t.spv -DSIZE=2 && %abi | FileCheck %s --check-prefix=OPEN
// RUN: %vulcl run %t.spv -k reads -g 4 'uint[1] -> 2'
// RUN: %compile %s -o %t.spv -DSIZE=4 -cl-arm-non-uniform-work-group-size && %abi | FileCheck %s --check-prefix=OPEN

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void other(global uint *out) { *out = 0; }
kernel __attribute__((reqd_work_group_size(SIZE, 1, 1))) void reads(global uint *out) { *out = get_local_size(0); }
// CHECK: PropertyRequiredWorkgroupSize 4 1 1
// OPEN:  SpecConstantWorkgroupSize 0 1 2
