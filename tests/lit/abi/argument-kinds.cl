// Each kind of argument has its descriptor type.
// RUN: %compile %s -o %t.spv -cl-kernel-arg-info -constant-args-ubo && %abi | FileCheck %s

kernel void k(constant float4 *table, read_only image2d_t in, write_only image2d_t out, sampler_t sampler,
              read_only image1d_buffer_t texels_in, write_only image1d_buffer_t texels_out) {
  write_imagef(out, (int2)0, read_imagef(in, sampler, table[get_global_id(0)].xy));
  write_imagef(texels_out, 0, read_imagef(texels_in, 0));
}
// CHECK:      ArgumentUniform 0 0 0
// CHECK-NEXT: ArgumentSampledImage 1 0 1
// CHECK-NEXT: ArgumentStorageImage 2 0 2
// CHECK-NEXT: ArgumentSampler 3 0 3
// CHECK-NEXT: ArgumentUniformTexelBuffer 4 0 4
// CHECK-NEXT: ArgumentStorageTexelBuffer 5 0 5
