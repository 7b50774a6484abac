// What code mentions to no effect still shapes the interface, as in clspv.
// RUN: %compile %s -o %t.spv -cl-arm-non-uniform-work-group-size && %abi > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: not grep -E 'PushConstantGlobalSize|LiteralSampler . . 36' %t.txt
// RUN: %vulcl run %t.spv 'int[1] -> 8' 7

static int group(void) { return get_group_id(0); }
int never_called(void) { return group(); }
static int never_emitted(void) { return get_global_size(0); }

static constant sampler_t passed = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
static constant sampler_t unreached = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
static int ignores(sampler_t sampler, int n) { return n + 1; }

kernel void k(global int *out, int n) {
  int never = 0;
  *out = never ? ignores(unreached, 0) : ignores(passed, n);
}
// CHECK-DAG: PushConstantRegionGroupOffset 0 12
// CHECK-DAG: LiteralSampler 0 0 18
// CHECK-DAG: ArgumentStorageBuffer 0 1 0
// CHECK-DAG: ArgumentPodPushConstant 1 16 4
