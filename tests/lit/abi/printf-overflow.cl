// A record that fills the buffer exactly is kept. One that does not fit gives -1.
// RUN: %vulcl run %s 'int[3] -> 0,0,-1' -- -printf-buffer-size=20 | FileCheck %s --implicit-check-not=line
// RUN: %vulcl run %s 'int[3] -> 0,-1,-1' -- -printf-buffer-size=16

kernel void k(global int *results) {
  for (int i = 0; i < 3; i++) results[i] = printf("line %d\n", i);
}
// CHECK:      line 0
// CHECK-NEXT: line 1
