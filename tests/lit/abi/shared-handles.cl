// Kernels share the variable of an image or sampler that has one binding and type, unless -hack-dis is given.
// RUN: %disasm %s | grep 'OpVariable.*UniformConstant' | count 2
// RUN: %disasm %s -hack-dis | grep 'OpVariable.*UniformConstant' | count 4

kernel void first(read_only image2d_t image, sampler_t s, global float4 *out) { *out = read_imagef(image, s, out->xy); }
kernel void second(read_only image2d_t image, sampler_t s, global float4 *out) { *out = read_imagef(image, s, out->zw); }
