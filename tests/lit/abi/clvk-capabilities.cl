// clvk refuses the capabilities of narrow storage, so as clspv we use narrow types without declaring those.
// RUN: %compile --compat=clspv %s -o %t.spv -w -spv-version=1.6
// RUN: spirv-dis %t.spv | grep OpCapability | sort | FileCheck %s --implicit-check-not=OpCapability
// DEFINE: %{run} = %vulcl run %t.spv char=2 short=3 'char[3]=1 -> 1,3,1' 'short[3]=1 -> 1,4,1'
// RUN: %{run}
// RUN: %compile --compat=clspv %s -o %t.spv -w -int8=0 -no-16bit-storage=ssbo,pushconstant
// RUN: spirv-dis %t.spv | not grep -E 'OpTypeInt 8|OpTypeRuntimeArray %%ushort'
// RUN: %{run}

kernel void k(char c, short s, global char *bytes, global short *shorts) {
  bytes[1] += c;
  shorts[1] += s;
}
// CHECK: OpCapability Int16
// CHECK: OpCapability Int8
// CHECK: OpCapability Shader
