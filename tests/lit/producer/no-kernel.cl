// Vulkan needs an entry point, so a program with no kernel gets one that the reflection leaves out.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=Linkage --implicit-check-not=' Kernel '
// RUN: %compile --compat=clspv -w %s -o %t.spv && %vulcl reflect %t.spv | not grep no_kernel
// CHECK: OpEntryPoint GLCompute %{{[0-9]+}} "__no_kernel"
int twice(int x) { return 2 * x; }
