// As clspv, an uninitialised private variable reads 0, unless -no-zero-allocas is given.
// RUN: %compile --compat=clspv %s -o %t.spv -w && %vulcl run %t.spv 1 2 'int[3]=9 -> 0,0,5'
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=ZEROED
// RUN: %disasm --compat=clspv %s -w -no-zero-allocas | FileCheck %s --check-prefix=LEFT

kernel void k(int i, int j, global int *out) {
  int scalar, array[8];
  if (i > j) scalar = 7;
  array[i] = 5;
  out[0] = scalar;
  out[1] = array[j];
  out[2] = array[j - 1];
}
// ZEROED:   OpSelect
// LEFT-NOT: OpSelect
