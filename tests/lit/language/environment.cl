// The macros that a program sees, for vulcl and as clspv defines them.
// RUN: %vulcl -verify %s -DVERSION=120 -DC=120
// RUN: %vulcl -verify %s -DVERSION=300 -DC=300 -cl-std=CL3.0
// RUN: %vulcl -verify %s -DVERSION=300 -DC=300 -cl-std=CL3.0 --target=vulkan1.0 -images=0 -DSMALL
// RUN: %clspv -verify %s -w -DCOMPAT -DVERSION=120 -DC=100 -cl-std=CL1.0
// RUN: %clspv -verify %s -w -DCOMPAT -DVERSION=120 -DC=120 -spv-version=1.3 -DSHUFFLE -cl-arm-integer-dot-product -DARM
// RUN: %clspv -verify %s -w -DCOMPAT -DVERSION=200 -DC=200 -cl-std=CL2.0 -inline-entry-points
// RUN: %clspv -verify %s -w -DCOMPAT -DVERSION=300 -DC=300 -cl-std=CL3.0 -fp16=0 -fp64=0 -images=0 -DSMALL
// RUN: %clspv -verify %s -w -DCOMPAT -DVERSION=300 -DC=300 -cl-std=CL3.0 -DLISTED -cl-fast-relaxed-math -DFAST \
// RUN:   -enable-feature-macros=__opencl_c_int64,__opencl_c_subgroups,__opencl_c_read_write_images,
// expected-no-diagnostics

#if VULKAN != 100 || __OPENCL_VERSION__ != VERSION || __OPENCL_C_VERSION__ != C || CL_VERSION_3_0 != 300
#error versions
#endif
#if defined __SPIR__ || defined __SPIRV__ || defined FP_FAST_FMAF || defined __EMBEDDED_PROFILE__ || !__ENDIAN_LITTLE__
#error platform
#endif
#if !cl_khr_byte_addressable_store || !cl_khr_local_int32_extended_atomics || !cl_khr_integer_dot_product
#error unconditional extensions
#endif
#if defined cl_khr_fp16 + defined cl_khr_fp64 + defined __IMAGE_SUPPORT__ != 3 * !SMALL
#error device extensions
#endif
#if defined __VULCL__ == defined COMPAT || defined __FAST_RELAXED_MATH__ != defined FAST
#error options
#endif
#if defined cl_khr_subgroup_shuffle != (SHUFFLE || !COMPAT && !SMALL) || cl_arm_integer_dot_product_int8 != ARM
#error optional extensions
#endif
#if C == 300
#if defined __opencl_c_fp64 + defined __opencl_c_images != 2 * !SMALL || defined __opencl_c_pipes
#error device features
#endif
#if __opencl_c_generic_address_space + __opencl_c_program_scope_global_variables != 2 * !COMPAT
#error language features
#endif
#if COMPAT && __opencl_c_int64 + __opencl_c_subgroups + __opencl_c_read_write_images != 3 * LISTED
#error listed features
#endif
#endif
