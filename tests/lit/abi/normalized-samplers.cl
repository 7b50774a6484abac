// A sampler that meets a 3D image is replaced by a normalised one. Its reads of a 2D image must not change.
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s
// DEFINE: %{run} = %vulcl run %t.spv 'image3d[3x2x2,r,float]=0..' 'image2d[3x2,r,float]=0..'
// RUN: %{run} sampler=nearest,clamp_to_edge float4=2,1,1,0 'float[4] -> 11,5,11,5'
// RUN: %{run} sampler=linear,clamp_to_edge float4=2,0.5,0.5,0 'float[4] -> 1.5,1.5,2,2 ~ 0.01'
// RUN: %{run} sampler=normalized,nearest,repeat float4=0.9,0.9,0.1,0 'float[4] -> 5,5,0,0'

static constant sampler_t literal = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image3d_t volume, read_only image2d_t plane, sampler_t sampler, float4 at, global float *out) {
  out[0] = read_imagef(volume, sampler, at).x;
  out[1] = read_imagef(plane, sampler, at.xy).x;
  out[2] = read_imagef(volume, literal, at).x;
  out[3] = read_imagef(plane, literal, at.xy).x;
}
// CHECK-DAG: LiteralSampler 0 0 18
// CHECK-DAG: LiteralSampler 0 1 19
