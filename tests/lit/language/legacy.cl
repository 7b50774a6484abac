// What drivers let pass gets a warning, and `inline` in any spelling gets a definition.
// RUN: %compile %s -o %t.spv 2>&1 | FileCheck %s
// RUN: %compile %s -O0 -w -o %t.spv 2>&1 | count 0
// RUN: not %vulcl %s -Werror -o %t.spv 2>&1 | FileCheck %s --check-prefix=STRICT
inline int plain(int x) { return x + 1; }
extern inline int external(int x) { return x + 2; }
__attribute__((noinline)) extern inline int kept(int x) { return x + 3; }
int first(global uint *p) { return *p; }

kernel void k(global float *out) {
  // CHECK: legacy.cl:[[@LINE+2]]:9: warning: {{.*}} [-Wimplicit-int]
  // STRICT: legacy.cl:[[@LINE+1]]:9: error:
  const n = 4;
  // CHECK: warning: {{.*}} [-Wint-conversion]
  uint address = &n;
  // CHECK: warning: {{.*}} [-Wincompatible-pointer-types]
  out[1] = plain(first(out)) + external(n) + kept(address != 0);
}
