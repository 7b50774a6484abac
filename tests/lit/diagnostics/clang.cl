// An error has its place, its source line and the macro that it came from, as text and as JSON.
// RUN: not %vulcl %s -o %t.spv 2>&1 | FileCheck %s --strict-whitespace
// RUN: not %vulcl %s -o %t.spv --diagnostics=json 2>&1 | FileCheck %s --check-prefix=JSON
#define STORE(p) *p = 1
kernel void k(constant int *table, int2 pair) {
  STORE(table);
  /* é */ float f = pair + 1;
}
// CHECK: clang.cl:6:3: error: read-only variable is not assignable
// CHECK-NEXT: {{^}}    6 |   STORE(table);
// CHECK-NEXT: {{^}}      |   ^
// CHECK-NEXT: clang.cl:4:21: note: expanded from macro 'STORE'
// CHECK: clang.cl:7:18: error:
// CHECK-NEXT: {{^}}    7 |   /* é */ float f = pair + 1;
// CHECK-NEXT: {{^}}      |                 ^~~~~~~~~~~~{{$}}
// JSON: "kind":"program","location":{"column":3,{{.*}}"line":6},"message":"read-only variable
// JSON-SAME: "severity":"error"
// JSON-SAME: "version":1}
