// -g names things, and describes functions, blocks and inlined calls.
// RUN: %disasm -g %s > %t && sed '/OpString ".*-g names/,/^"/d; /OpSource/,/^"/d' %t | FileCheck %s
// RUN: %compile -g -spv-version=1.0 %s -o %t.spv
// RUN: %compile -g -spv-version=1.6 -O0 %s -o %t.spv

int square(int x) { return x * x; }
// Each copy that is made for other buffers needs a description of its own.
__attribute__((noinline)) void clear(global int *p) { int zero = 0; *p = zero; }

kernel void k(global int *a, global int *b, int n) {
  if (n > 0) {
    a[1] = square(n);
  }
  clear(a);
  clear(b);
}

// CHECK: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// CHECK-DAG: [[SQUARE_NAME:%[0-9]+]] = OpString "square"
// CHECK-DAG: [[CLEAR_NAME:%[0-9]+]] = OpString "clear"
// CHECK-DAG: OpName %k "k"
// CHECK-DAG: OpName %a "a"
// CHECK-DAG: OpName %clear "clear"
// CHECK: [[CLEAR1:%[0-9]+]] = {{.*}} DebugFunction [[CLEAR_NAME]]
// CHECK: [[CLEAR2:%[0-9]+]] = {{.*}} DebugFunction [[CLEAR_NAME]]
// CHECK: [[K:%[0-9]+]] = {{.*}} DebugFunction {{.*}} %uint_10
// CHECK: DebugEntryPoint [[K]]
// CHECK: [[IF:%[0-9]+]] = {{.*}} DebugLexicalBlock {{%[0-9]+}} %uint_11 %uint_7 [[K]]
// CHECK: [[SQUARE:%[0-9]+]] = {{.*}} DebugFunction [[SQUARE_NAME]]
// CHECK: [[THEN:%[0-9]+]] = {{.*}} DebugLexicalBlock {{%[0-9]+}} %uint_11 %uint_14 [[IF]]
// The kernel is not shown as inlined into itself.
// CHECK: [[CALL:%[0-9]+]] = {{.*}} DebugInlinedAt %uint_12 [[THEN]]{{$}}

// CHECK: DebugFunctionDefinition [[CLEAR1]] %clear
// CHECK: DebugFunctionDefinition [[CLEAR2]] %clear
// CHECK: DebugFunctionDefinition [[K]] %k
// CHECK: DebugScope [[SQUARE]] [[CALL]]
// CHECK: DebugLine {{%[0-9]+}} %uint_6 %uint_6 %uint_30 %uint_30
// CHECK-NEXT: OpLine
// CHECK-NEXT: OpIMul
