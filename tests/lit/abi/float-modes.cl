// As clspv, the compiler sets a float mode only for the widths that an option lists. It builds `fma` from parts
// unless an option allows an instruction.
// DEFINE: %{disasm} = %disasm --compat=clspv %s -w -spv-version=1.6
// RUN: %{disasm} | FileCheck %s --check-prefix=NONE --implicit-check-not=Denorm --implicit-check-not=RoundingMode \
// RUN:   --implicit-check-not=SignedZero --implicit-check-not=FmaKHR
// RUN: %{disasm} -rounding-mode-rte=32 -denorm-preserve=16 -denorm-flush-to-zero=32 | grep OpExecutionMode | sort \
// RUN:   | FileCheck %s --check-prefix=MODES --implicit-check-not=RoundingMode --implicit-check-not=Denorm
// RUN: %{disasm} -use-native-builtins=fma, | FileCheck %s --check-prefix=NATIVE --implicit-check-not=OpFSub
// RUN: %{disasm} -spv-khr-fma=32 | FileCheck %s --check-prefix=KHR
// REQUIRES: recent-spirv-tools

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float *f, global half *h, int n) {
  f[0] = fma(f[1], f[2], (float)n);
  h[0] += (half)n;
}
// NONE:   OpFSub %float
// MODES:  DenormFlushToZero 32
// MODES:  DenormPreserve 16
// MODES:  RoundingModeRTE 32
// NATIVE: OpExtInst %float {{.*}} Fma
// KHR:    OpCapability FMAKHR
// KHR:    OpFmaKHR %float
