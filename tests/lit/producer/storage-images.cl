// A storage image rules out each access that the kernel does not make, or it would need that device feature.
// RUN: %disasm -g -cl-std=CL3.0 %s | grep '^ *OpDecorate %image' | grep -v 'Binding\|DescriptorSet' | FileCheck %s
kernel void k(read_only image2d_t image_in, write_only image2d_t image_out, write_only image2d_t image_sized,
              read_write image2d_t image_read) {
  write_imagef(image_out, get_image_dim(image_sized), read_imagef(image_in, 0) + read_imagef(image_read, 0));
}
// CHECK-NOT: image_in
// CHECK: %image_sized NonReadable
// CHECK-NEXT: %image_sized NonWritable
// CHECK-NEXT: %image_read NonWritable
// CHECK-NEXT: %image_read Coherent
// CHECK-NEXT: %image_read Aliased
// CHECK-NEXT: %image_out NonReadable
// CHECK-NOT: OpDecorate
