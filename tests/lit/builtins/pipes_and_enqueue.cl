// What we do not support is named, at its call.
// RUN: not %vulcl %s -cl-std=CL2.0 -DPIPE -o %t.spv 2>&1 | FileCheck %s --check-prefix=PIPE
// RUN: not %vulcl %s -cl-std=CL2.0 -o %t.spv 2>&1 | FileCheck %s --check-prefix=ENQUEUE
#ifdef PIPE
kernel void k(read_only pipe int in, global int *out) { read_pipe(in, out); }
#else
kernel void k(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 1; });
}
#endif
// PIPE: error: the kernel argument `in` is a pipe
// ENQUEUE: error: {{.*}}enqueue{{.*}}not supported
