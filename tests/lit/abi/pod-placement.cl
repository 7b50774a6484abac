// PODs take the first place that holds them, and have the same values in each.
// DEFINE: %{run} = %vulcl run %t.spv 'float[1] -> 10' char=1 '{int,int}=2,3' float3=0,0,4
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s --check-prefix=PUSHED
// RUN: %{run}
// RUN: %compile --compat=clspv %s -o %t.spv -max-pushconstant-size=16 && %abi | FileCheck %s --check-prefix=UNIFORM
// RUN: %{run}
// RUN: %compile %s -o %t.spv -pod-ubo -std430-ubo-layout && %abi | FileCheck %s --check-prefix=STD430
// RUN: %{run}
// RUN: %compile %s -o %t.spv -max-pushconstant-size=16 -no-8bit-storage=ubo && %abi | FileCheck %s --check-prefix=STORAGE
// RUN: %{run}
// RUN: %compile %s -o %t.spv -cluster-pod-kernel-args=0 && %abi | FileCheck %s --check-prefix=APART
// RUN: %{run}
// RUN: not %compile %s -o %t.spv -pod-pushconstant -max-pushconstant-size=16 2>&1 | FileCheck %s --check-prefix=FULL

typedef struct { int a, b; } pair;
kernel void k(global float *out, char c, pair p, float3 v) { *out = c + p.a + p.b + v.z; }

// PUSHED:       ArgumentPodPushConstant 1 0 1
// PUSHED-NEXT:  ArgumentPodPushConstant 2 4 8
// PUSHED-NEXT:  ArgumentPodPushConstant 3 16 12
// UNIFORM:      ArgumentPodUniform 1 0 1 0 1
// UNIFORM-NEXT: ArgumentPodUniform 2 0 1 16 8
// UNIFORM-NEXT: ArgumentPodUniform 3 0 1 32 12
// STD430:       ArgumentPodUniform 2 0 1 4 8
// STORAGE:      ArgumentPodStorageBuffer 2 0 1 4 8
// APART:        ArgumentPodUniform 1 0 1 0 1
// APART-NEXT:   ArgumentPodUniform 2 0 2 0 8
// APART-NEXT:   ArgumentPodUniform 3 0 3 0 12
// FULL:         error: the arguments of kernel `k` need 32 bytes of push constants, and the target has 16
