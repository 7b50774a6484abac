// A token that a macro pasted together is shown alone.
// RUN: not %vulcl %s -o %t.spv 2>&1 | FileCheck %s
#define PASTE(name) absent_##name
kernel void k() { PASTE(value); }
// CHECK: <scratch space>
// CHECK-NEXT: | absent_value{{$}}
