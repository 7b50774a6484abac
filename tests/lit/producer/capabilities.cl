// A module declares the capabilities of the kernels that it holds, and no others.
// DEFINE: %{compile} = %disasm -cl-std=CL3.0 %s --kernel
// DEFINE: %{check} = FileCheck %s --match-full-lines --implicit-check-not='{{.*}}OpCapability{{.*}}' --check-prefixes
// CHECK: OpCapability Shader

// RUN: %{compile} plain | %{check} CHECK
kernel void plain(global int *p) { *p += 1; }

// RUN: %{compile} bytes | %{check} CHECK,BYTES
// BYTES-DAG: OpCapability Int8
// BYTES-DAG: OpCapability StorageBuffer8BitAccess
kernel void bytes(global char *p) { *p += 1; }

// RUN: %{compile} shorts | %{check} CHECK,SHORTS
// SHORTS-DAG: OpCapability Int16
// SHORTS-DAG: OpCapability StorageBuffer16BitAccess
kernel void shorts(global short *p) { *p += 1; }

// RUN: %{compile} longs | %{check} CHECK,LONGS
// LONGS-DAG: OpCapability Int64
kernel void longs(global long *p) { *p += 1; }

// RUN: %{compile} doubles | %{check} CHECK,DOUBLES
// DOUBLES-DAG: OpCapability Float64
// DOUBLES-DAG: OpCapability SignedZeroInfNanPreserve
kernel void doubles(global double *p) { *p += 1; }

// RUN: %{compile} votes | %{check} CHECK,VOTES
// VOTES-DAG: OpCapability GroupNonUniform
// VOTES-DAG: OpCapability GroupNonUniformVote
kernel void votes(global int *p) { *p = sub_group_any(*p); }

// RUN: %{compile} sampled_1d | %{check} CHECK,SAMPLED_1D
// SAMPLED_1D-DAG: OpCapability Sampled1D
kernel void sampled_1d(global int4 *p, read_only image1d_t i) { *p = read_imagei(i, 0); }

// RUN: %{compile} texels | %{check} CHECK,TEXELS
// TEXELS-DAG: OpCapability ImageBuffer
// TEXELS-DAG: OpCapability StorageImageWriteWithoutFormat
kernel void texels(write_only image1d_buffer_t i) { write_imagei(i, 0, 1); }

// RUN: %{compile} queries | %{check} CHECK,QUERIES
// QUERIES-DAG: OpCapability ImageQuery
kernel void queries(global int *p, write_only image2d_t i) { *p = get_image_width(i); }

// RUN: %{compile} fences | %{check} CHECK
// Without the sub-group capability, Vulkan has no such scope, so the fence is the work-group's.
// RUN: %{compile} fences | FileCheck %s --check-prefix=SCOPE
// SCOPE: OpMemoryBarrier %uint_2
kernel void fences(global int *p) {
  *p += 1;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_sub_group);
}
