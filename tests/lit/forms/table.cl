// An access through a table of many strings does not switch on the string.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=OpSwitch --implicit-check-not=OpBranchConditional
constant char *constant names[] = {"zero", "one", "two", "three", "four", "five", "six", "seven"};
kernel void initial(global int *x) { x[0] = *names[x[1]]; }
// CHECK: OpEntryPoint GLCompute {{.*}} "initial"
