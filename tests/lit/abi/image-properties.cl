// Image facts follow the largest cluster of PODs: channel orders, then data types, then sampler masks.
// REQUIRES: recent-spirv-tools
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s
// RUN: %vulcl run %t.spv sampler=nearest,clamp 'image3d[1x1x1,rgba,float]=5' 'image2d[1x1,r,unorm8]=0' \
// RUN:   'int[4] -> 0x10b0,0x10de,0x10b5,12' 7

kernel void k(sampler_t sampler, read_only image3d_t a, read_only image2d_t b, global int *out, int n) {
  out[0] = get_image_channel_order(b);
  out[1] = get_image_channel_data_type(a);
  out[2] = get_image_channel_order(a);
  out[3] = read_imagef(a, sampler, (float4)0.5f).x + n;
}
// CHECK-DAG: ArgumentPodPushConstant 4 0 4
// CHECK-DAG: ImageArgumentInfoChannelOrderPushConstant 1 4 4
// CHECK-DAG: ImageArgumentInfoChannelOrderPushConstant 2 8 4
// CHECK-DAG: ImageArgumentInfoChannelDataTypePushConstant 1 12 4
// CHECK-DAG: NormalizedSamplerMaskPushConstant 0 16 4
