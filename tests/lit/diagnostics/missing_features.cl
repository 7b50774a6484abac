// A feature that the target lacks is an error only where a kernel reaches it, and all come in one run.
// RUN: echo '{"version": 1, "images": false, "int64_atomics": false, "subgroup": {}}' > %t.json
// RUN: %disasm %s -cl-std=CL3.0 --target=%t.json --kernel=plain | FileCheck %s --check-prefix=FINE
// RUN: not %vulcl %s -cl-std=CL3.0 --target=%t.json -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %vulcl %s -cl-std=CL3.0 -int64=0 --kernel=count -o %t.spv 2>&1 | FileCheck %s --check-prefix=WORDS
// RUN: not %clspv %s -cl-std=CL2.0 -inline-entry-points -w -o %t.spv 2>&1 | FileCheck %s --check-prefix=CLSPV

// A program that tests for the feature must guard every use.
// RUN: printf '#ifdef cl_khr_int%%d_base_atomics\n#endif\n' 64 | cat - %s > %t.cl
// RUN: not %vulcl %t.cl -cl-std=CL3.0 -int64=0 --kernel=plain -o %t.spv 2>&1 | FileCheck %s --check-prefix=TESTS
// TESTS: help: this may need a target with `int64_atomics`

// FINE: OpEntryPoint GLCompute {{.*}} "plain"
kernel void plain(global int *p) { *p = 1; }

// CHECK: missing_features.cl:[[@LINE+2]]:{{[0-9]+}}: error: `deep` calls itself
// CLSPV: error: `deep` calls itself
int deep(int n) { return n < 2 ? n : deep(n - 1) * n; }
kernel void recurse(global int *p) { *p = deep(*p); }

// CLSPV: error: `printf` is turned off
kernel void say(global int *p) { printf("%d", *p); }

// CHECK: missing_features.cl:[[@LINE+4]]:{{[0-9]+}}: error: this needs 64-bit atomics
// CLSPV: error: this needs 64-bit atomics, which clvk does not accept
// WORDS: missing_features.cl:[[@LINE+2]]:{{[0-9]+}}: error: an atomic operation needs 64-bit integers
// WORDS: help: {{.*}}`int64`
void tally(global ulong *p) { atom_inc(p); }
// CHECK: missing_features.cl:[[@LINE+2]]:{{[0-9]+}}: note: reached from kernel 'count'
// CHECK: help: {{.*}}`int64_atomics`
kernel void count(global ulong *p) { tally(p); }

// CHECK: missing_features.cl:[[@LINE+2]]:{{[0-9]+}}: error: this needs sub-groups
// CHECK: help: {{.*}}`subgroup.basic`
kernel void lane(global int *p) { *p = get_sub_group_local_id(); }

// CHECK: missing_features.cl:[[@LINE+1]]:{{[0-9]+}}: error: this needs images
kernel void look(global float4 *p, image2d_t image) { *p = read_imagef(image, (int2)0); }
