// The reflection has the members of struct arguments, and the kernel's attributes as Clang spells them.
// RUN: %compile %s -o %t.spv --reflection %t.json
// RUN: tr -d ' \n' < %t.json | FileCheck %s
typedef struct { char tag; float3 at; short pair[2]; } Point;
__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k(global Point *points) { points->tag = 1; }
// CHECK-DAG: "__attribute__((reqd_work_group_size(4,1,1)))kernel"
// CHECK-DAG: "name":"Point","size":48
// CHECK-DAG: {"name":"at","offset":16,"type":{"kind":"vector","scalar":"float","length":3}}
// CHECK-DAG: {"name":"pair","offset":32,"type":{"kind":"array","element":{"kind":"scalar","scalar":"short"},"length":2}}
