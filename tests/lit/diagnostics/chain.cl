// An error from the last step names the calls as they were written, inlined or not, with or without -g.
// RUN: not %vulcl %s -cl-std=CL3.0 --compat=clspv -w -o %t.spv 2>&1 | FileCheck %s
// RUN: not %vulcl %s -cl-std=CL3.0 --compat=clspv -w -O0 -g -o %t.spv 2>&1 | FileCheck %s
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
// CHECK: chain.cl:[[@LINE+1]]:30: error: {{.*}}64-bit atomics
void count(global long *p) { atom_inc(p); }
// CHECK: chain.cl:[[@LINE+1]]:57: note: reached from 'middle'
__attribute__((noinline)) void middle(global long *p) { count(p + 1); }
// CHECK: chain.cl:[[@LINE+1]]:30: note: reached from 'outer'
void outer(global long *p) { middle(p + 1); }
// CHECK: chain.cl:[[@LINE+2]]:33: note: reached from kernel 'k'
// CHECK: help:
kernel void k(global long *p) { outer(p); }
