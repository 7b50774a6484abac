// Clang emits a kernel as a stub that calls its body. `restrict` and unused arguments are seen through that.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=Aliased --implicit-check-not=OpFunctionCall
// RUN: clang -target spir -O0 -c -emit-llvm %s -o %t.bc
// RUN: %disasm %t.bc -O0 | FileCheck %s --implicit-check-not=Aliased --implicit-check-not=OpFunctionCall
kernel void copy(global int *restrict out, global int *unused, global const int *restrict in) {
  out[get_global_id(0)] = in[0];
}
// CHECK-COUNT-2: OpDecorate {{.*}} Binding
// CHECK-NOT: OpDecorate {{.*}} Binding
