// Addresses sit among the PODs. They can be null, and one kernel can store them for another.
// RUN: split-file %s %t
// RUN: %compile %t/chain.cl -o %t.spv -arch=spir64 -physical-storage-buffers && %abi | FileCheck %s
// RUN: %vulcl run %t/chain.json
// RUN: %compile %t/chain.cl -o %t.spv -arch=spir64 -physical-storage-buffers -pod-ubo
// RUN: %abi | FileCheck %s --check-prefix=UNIFORM

// CHECK:      ArgumentPodPushConstant 0 0 4
// CHECK-NEXT: ArgumentPointerPushConstant 1 8 8
// CHECK-NEXT: ArgumentPointerPushConstant 2 16 8
// UNIFORM:    ArgumentPointerUniform 1 0 0 8 8

//--- chain.cl
typedef struct { global int *to; } link;
kernel void point(int slot, global link *links, global int *target) { links[slot].to = target ? target + 2 : 0; }
kernel void follow(global link *links, global int *out) {
  global int *to = links[get_global_id(0)].to;
  out[get_global_id(0)] = to ? *to : -1;
}

//--- chain.json
{
  "version": 1,
  "program": "chain.cl",
  "options": ["-arch=spir64", "-physical-storage-buffers"],
  "buffers": { "links": "ulong[2]=1", "data": "int[]=5,6,7", "out": "int[2] -> 7,-1" },
  "launches": [
    { "kernel": "point", "global": [1], "args": [0, "links", "data"] },
    { "kernel": "point", "global": [1], "args": [1, "links", "null"] },
    { "kernel": "follow", "global": [2], "args": ["links", "out"] }
  ]
}
