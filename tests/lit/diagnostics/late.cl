// Without -g, what cannot be compiled is shown in the source, with the calls that reach it, all in one run.
// RUN: not %vulcl %s -o %t.spv 2> %t.log
// RUN: FileCheck %s --check-prefix=UNDEFINED < %t.log
// RUN: FileCheck %s --check-prefix=RECURSIVE < %t.log
// RUN: FileCheck %s --check-prefix=ASSEMBLY < %t.log
int absent(int x);
// UNDEFINED: late.cl:[[@LINE+2]]:28: error: {{.*}}absent
// UNDEFINED-NEXT: | int helper(int x) {
int helper(int x) { return absent(x); }
// UNDEFINED: late.cl:[[@LINE+1]]:41: note: reached from kernel 'first'
kernel void first(global int *a) { *a = helper(*a); }

// RECURSIVE: late.cl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}recurs
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
kernel void second(global int *a) { *a = fibonacci(*a); }

// ASSEMBLY: late.cl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}assembly
kernel void third(void) { __asm__ volatile("nop"); }
