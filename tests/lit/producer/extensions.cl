// An extension is declared only until the SPIR-V version that includes it.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='OpExtension "'
// RUN: %disasm -spv-version=1.0 %s | %{check} --check-prefixes=BEFORE3,BEFORE4,BEFORE5,BEFORE6
// RUN: %disasm -spv-version=1.2 %s | %{check} --check-prefixes=BEFORE3,BEFORE4,BEFORE5,BEFORE6
// RUN: %disasm -spv-version=1.3 %s | %{check} --check-prefixes=BEFORE4,BEFORE5,BEFORE6
// RUN: %disasm -spv-version=1.4 %s | %{check} --check-prefixes=BEFORE5,BEFORE6
// RUN: %disasm -spv-version=1.5 %s | %{check} --check-prefixes=BEFORE6
// RUN: %disasm -spv-version=1.6 %s | %{check} --check-prefixes=NONE

kernel void k(global short *shorts, global char *bytes, global float *floats) {
  *shorts += 1;
  *bytes += 1;
  *floats *= 3;
}

// BEFORE3: OpExtension "SPV_KHR_storage_buffer_storage_class"
// BEFORE3: OpExtension "SPV_KHR_16bit_storage"
// BEFORE5: OpExtension "SPV_KHR_8bit_storage"
// BEFORE4: OpExtension "SPV_KHR_float_controls"
// BEFORE6: OpExtension "SPV_KHR_non_semantic_info"
// NONE: OpMemoryModel
