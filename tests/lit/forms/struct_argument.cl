// A struct argument that is only read at fixed places is not copied.
// RUN: %disasm %s | FileCheck %s --implicit-check-not='OpVariable %_ptr_Function'
typedef struct { int count; float weights[40]; float bias; } Settings;
kernel void weigh(global float *out, Settings s) { out[0] = s.weights[3] * s.bias + s.count; }
// CHECK: OpEntryPoint GLCompute {{.*}} "weigh"
