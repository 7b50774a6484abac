// Each text format holds the same module as the binary.
// RUN: rm -rf %t && mkdir %t && cd %t && %compile %s
// RUN: %vulcl %s --output-format=c && FileCheck %s --check-prefix=LIST --match-full-lines < a.spvinc
// LIST: {119734787,
// LIST-NEXT: 66816,
// RUN: %vulcl %s --output-format=header -o '2 é*.h'
// RUN: (echo '#include "2 é*.h"'; echo 'unsigned list[] ='; cat a.spvinc; echo ';'; \
// RUN:  echo 'int main() { write(1, module_2____spv, sizeof module_2____spv); write(1, list, sizeof list); }') > both.c
// RUN: cc -w -include unistd.h both.c && ./a.out | cmp - <(cat a.spv a.spv)
// RUN: %vulcl %s --output-format=asm && spirv-as --preserve-numeric-ids --target-env vulkan1.2 a.spvasm -o again.spv
// RUN: cmp -i 20 a.spv again.spv

// RUN: %disasm %s -g --strip-reflection --reflection r.json | not grep -i 'non.\?semantic'
// RUN: grep '"name": "k"' r.json
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float *a, local int *b, double c, long d) {
  b[0] = d - 5000000000;
  a[get_global_id(0)] = fabs(a[1]) * -0.1f + (a[2] < INFINITY ? 1e-40f : NAN) + c * 1e300 + b[get_local_id(0)] - 7;
  printf("\"%d\"\t\\ é\n", -3);
  ((global half *)a)[9] *= 0.3h;
}
