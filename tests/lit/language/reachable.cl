// Code is generated only for what a kernel reaches, by whatever way.
// RUN: %vulcl %s --print-after=builtins -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=@unused
// RUN: %disasm %s --kernel=outer | FileCheck %s --check-prefix=ONE --implicit-check-not=OpEntryPoint
// RUN: not %vulcl %s --kernel=otuer -o %t.spv 2>&1 | FileCheck %s --check-prefix=TYPO
int missing(void);
int unused(int x) { __asm__("nop"); return unused(x) + missing(); }
int later(int x);
static int through_static(int x) { return later(x); }

kernel void inner(global int *a) {
  int table[] = {through_static(a[1])};
  int x = ({ a[2]; });
  a[0] = table[0] + x;
}
kernel void outer(global int *a) { inner(a + 1); }
int later(int x) { return 3 * x; }
// CHECK: define {{.*}} @later(
// ONE: OpEntryPoint GLCompute {{.*}} "outer"
// TYPO: error: there is no kernel named 'otuer'
// TYPO: help: did you mean 'outer'?
