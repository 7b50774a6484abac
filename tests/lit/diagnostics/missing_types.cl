// A float type that the target lacks is an error only where a kernel reaches it.
// RUN: %disasm %s -fp64=0 -fp16=0 --kernel=narrow | FileCheck %s --check-prefix=FINE --implicit-check-not=Float64
// RUN: not %vulcl %s -fp64=0 -fp16=0 -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %clspv %s -fp64=0 -w --kernel=narrow -o %t.spv
// RUN: printf '#ifdef cl_khr_fp%%d\n#endif\n' 64 | cat - %s | not %vulcl -fp64=0 --kernel=narrow -o %t.spv
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
double4 idle(double4 x) { return sin(x); }
half idle_too(half x) { return x * x; }

// FINE: OpConstant %float 0.1
kernel void narrow(global float *a) { *a *= 0.1; }

float refine(float x) {
  // CHECK: missing_types.cl:[[@LINE+1]]:3: error: use of type 'double' requires
  double wide = x;
  return x;
}
// CHECK: missing_types.cl:[[@LINE+2]]:42: note: reached from kernel 'wide'
// CHECK: help: the target has no double
kernel void wide(global float *a) { *a = refine(*a); }

// CHECK: missing_types.cl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}assembly
kernel void other(void) { __asm__ volatile("nop"); }
