// Images that we do not have are refused by name.
// RUN: clang -target spir -cl-std=CL2.0 -g -emit-llvm -c %s -o %t.bc
// RUN: not %vulcl -x ir %t.bc -o %t.spv 2>&1 | FileCheck %s
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
// CHECK: image-errors.cl:[[@LINE+1]]:{{.*}} multi-sample images are not supported
kernel void samples(read_only image2d_msaa_t in, global float4 *out) { *out = read_imagef(in, (int2)0, 1); }
// CHECK: image-errors.cl:[[@LINE+1]]:{{.*}} mipmapped images are not supported
kernel void levels(read_only image2d_t in, sampler_t s, global float4 *out) { *out = read_imagef(in, s, (float2)0, 1.0f); }
