// The groups of descriptors take sets in a fixed order. clvk allows three, so there the constants stay inside.
// RUN: %compile %s -o %t.spv -enable-printf -module-constants-in-storage-buffer && %abi | FileCheck %s
// RUN: %compile --compat=clspv %s -o %t.spv -enable-printf -module-constants-in-storage-buffer
// RUN: %abi | FileCheck %s --check-prefix=CLVK --implicit-check-not=ConstantData

static constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
static constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
static constant int table[4] = {3, 1, 4, 1};

kernel void k(read_only image2d_t image, float2 at, int n) {
  float sum = read_imagef(image, nearest, at).x;
  sum += read_imagef(image, linear, at).x;
  printf("%d", table[n] + (int)sum);
}
// CHECK-DAG: LiteralSampler 0 0 36
// CHECK-DAG: LiteralSampler 0 1 18
// CHECK-DAG: ArgumentSampledImage 0 1 0
// CHECK-DAG: PrintfBufferStorageBuffer 2 0 1048576
// CHECK-DAG: ConstantDataStorageBuffer 3 0
// CLVK:      PrintfBufferStorageBuffer 2 0
