// Every kind of argument is whole words in the record, under both kinds of addressing and without doubles.
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s --check-prefix=SIZES
// DEFINE: %{run} = %vulcl run %s 1 2.5 'int[1] -> 0'
// RUN: %{run} | FileCheck %s
// RUN: %{run} -- -fp64=0 | FileCheck %s
// RUN: %{run} -- -arch=spir64 -physical-storage-buffers | FileCheck %s
// RUN: not %compile --compat=clspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=OFF

kernel void k(int n, float f, global int *result) {
  *result = printf("%d %ld %.1f %s|%v3hhd|%v3hd|%.1v3hlf|%v2ld|%s\n", -n, (long)n << 40, f, n ? "yes" : "no",
                   (char3)(n, -2, 3), (short3)(n, -300, 5), (float3)(f, 0, -f), (long2)(n, -1), "end");
}
// CHECK: -1 1099511627776 2.5 yes|1,-2,3|1,-300,5|2.5,0.0,-2.5|1,-1|end
// SIZES: PrintfInfo 0 4 8 8 4 4 8 12 16 4
// OFF:   error: `printf` is turned off
// OFF:   -enable-printf
