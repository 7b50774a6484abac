// `local` arguments follow the work-group size and share ids by element type. The shared values come last.
// RUN: %compile %s -o %t.spv -cl-kernel-arg-info -global-offset && %abi > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: FileCheck %s --check-prefix=SHARED < %t.txt

kernel void first(local int *a, local float4 *b, local int *c, global int *out) {
  out[get_global_id(0)] = *a + b->x + *c + get_work_dim();
}
// CHECK:      ArgumentWorkgroup 0 3 4
// CHECK-NEXT: ArgumentWorkgroup 1 4 16
// CHECK-NEXT: ArgumentWorkgroup 2 5 4

kernel void second(local float *a, local uint *b, global int *out) { *out = *a + *b; }
// CHECK:      ArgumentWorkgroup 0 6 4
// CHECK-NEXT: ArgumentWorkgroup 1 3 4

// SHARED-DAG: SpecConstantWorkgroupSize 0 1 2
// SHARED-DAG: SpecConstantGlobalOffset 7 8 9
// SHARED-DAG: SpecConstantWorkDim 10
