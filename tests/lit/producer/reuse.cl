// A place that is surely in bounds is computed once in a function; any other, and an image with its sampler,
// once in a block.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=OpAccessChain --implicit-check-not=OpSampledImage
kernel void k(volatile global int *p, read_only image1d_t in, sampler_t s) {
  volatile local int fixed[8];
  // CHECK: [[FIXED:%[0-9]+]] = OpAccessChain {{.*}} %uint_5
  // CHECK: OpLoad %uint [[FIXED]]
  // CHECK: OpBranchConditional
  if (fixed[5] > 0) {
    // CHECK: [[PAIR:%[0-9]+]] = OpSampledImage
    // CHECK-COUNT-2: OpImageSampleExplicitLod %v4int [[PAIR]]
    // CHECK: [[GUARDED:%[0-9]+]] = OpAccessChain
    // CHECK: OpLoad %uint [[GUARDED]]
    // CHECK: OpStore [[GUARDED]]
    p[9] += read_imagei(in, s, 0.25f).x + read_imagei(in, s, 0.75f).x;
    // CHECK: OpStore [[FIXED]]
    fixed[5] = 0;
  }
}
