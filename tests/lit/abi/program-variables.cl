// Program-scope variables keep their values from one launch to the next.
// RUN: %vulcl run %s --repeat 3 'int[2] -> 8,3' -- -cl-std=CL2.0
// RUN: %vulcl run %s --repeat 3 'int[2] -> 8,3' -- -cl-std=CL2.0 -arch=spir64 -physical-storage-buffers

global char launches;
global int counter = 5;

kernel void k(global int *out) {
  out[0] = ++counter;
  out[1] = ++launches;
}
