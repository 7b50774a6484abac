// Each version of the language compiles its own features, and they give the right values.
// RUN: %vulcl run %s 'int[4] -> 100,3,0,0' -- -cl-std=CL1.0
// RUN: %vulcl run %s 'int[4] -> 110,3,0,0' -- -cl-std=CL1.1
// RUN: %vulcl run %s 'int[4] -> 120,3,0,0'
// RUN: %vulcl run %s 'int[4] -> 200,3,7,21' -- -cl-std=CL2.0
// RUN: %vulcl run %s 'int[4] -> 300,3,7,0' -- -cl-std=CL3.0
#include <opencl-c.h>
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

#if __OPENCL_C_VERSION__ >= 200
void set(int *anywhere, int value) { *anywhere = value; }
#endif

__kernel void k(__global int *out) {
  out[0] = __OPENCL_C_VERSION__;
  atom_add(out + 1, 3);
#if __OPENCL_C_VERSION__ >= 200
  int seven;
  set(&seven, 7);
  set(out + 2, seven);
#endif
#if __OPENCL_C_VERSION__ == 200
  int (^times)(int) = ^(int x) { return x * seven; };
  out[3] = times(out[1]);
#endif
}
