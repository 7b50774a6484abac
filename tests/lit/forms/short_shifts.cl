// NVIDIA's driver miscompiles a byte swap that is written with 16-bit shifts.
// RUN: %disasm %s | FileCheck %s --implicit-check-not='Logical %v2ushort'
kernel void swap(global ushort2 *v) { v[0] = v[1] << (ushort)8 | v[1] >> (ushort)8; }
// CHECK: OpShiftLeftLogical %v2uint
// CHECK: OpShiftRightLogical %v2uint
