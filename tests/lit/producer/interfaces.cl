// Before SPIR-V 1.4 an entry point lists its inputs, and from then on every global that it reaches.
// RUN: %disasm -g -spv-version=1.0 %s | FileCheck %s -DV=0 --check-prefixes=CHECK,INPUTS
// RUN: %disasm -g -spv-version=1.1 %s | FileCheck %s -DV=1 --check-prefixes=CHECK,INPUTS
// RUN: %disasm -g -spv-version=1.2 %s | FileCheck %s -DV=2 --check-prefixes=CHECK,INPUTS
// RUN: %disasm -g -spv-version=1.3 %s | FileCheck %s -DV=3 --check-prefixes=CHECK,INPUTS
// RUN: %disasm -g -spv-version=1.4 %s | FileCheck %s -DV=4 --check-prefixes=CHECK,ALL
// RUN: %disasm -g -spv-version=1.5 %s | FileCheck %s -DV=5 --check-prefixes=CHECK,ALL
// RUN: %disasm -g -spv-version=1.6 %s | FileCheck %s -DV=6 --check-prefixes=CHECK,ALL

constant int table[3] = {4, 5, 7};

__attribute__((noinline)) int helper(void) { return table[get_local_id(0)]; }

kernel void first(global int *out, read_only image1d_t in, int n) {
  local int shared[8];
  shared[n] = helper();
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = shared[0] + read_imagei(in, 0).x;
}

kernel void second(global int *other) { other[get_global_id(0)] = 1; }

kernel void third(void) {}

// CHECK: ; Version: 1.[[V]]
// INPUTS: OpEntryPoint GLCompute %first "first" %gl_LocalInvocationID{{$}}
// INPUTS-NEXT: OpEntryPoint GLCompute %second "second" %gl_GlobalInvocationID{{$}}
// ALL: OpEntryPoint GLCompute %first "first" %gl_LocalInvocationID %table %push_constants %shared %in %out{{$}}
// ALL-NEXT: OpEntryPoint GLCompute %second "second" %gl_GlobalInvocationID %other{{$}}
// CHECK-NEXT: OpEntryPoint GLCompute %third "third"{{$}}
