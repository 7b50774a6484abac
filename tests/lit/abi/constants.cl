// Constants of every alignment read the same inside the module, from a buffer and through its address.
// DEFINE: %{run} = %vulcl run %t.spv -g 3 'int[3] -> 111,222,333'
// RUN: %compile %s -o %t.spv && %abi | FileCheck %s --check-prefix=INSIDE --implicit-check-not=ConstantData
// RUN: %{run}
// RUN: %compile %s -o %t.spv -module-constants-in-storage-buffer && %abi | FileCheck %s --check-prefix=BUFFER
// RUN: %{run}
// RUN: %compile %s -o %t.spv -module-constants-in-storage-buffer -arch=spir64 -physical-storage-buffers
// RUN: %abi | FileCheck %s --check-prefix=ADDRESS
// RUN: %{run}

static constant char ones[3] = {1, 2, 3};
static constant int4 tens[3] = {(int4)10, (int4)20, (int4)30};
static constant short hundreds[3] = {100, 200, 300};

kernel void k(global int *out) {
  size_t i = get_global_id(0);
  out[i] = ones[i] + tens[i].w + hundreds[i];
}
// INSIDE:      ArgumentStorageBuffer 0 0 0
// BUFFER:      ConstantDataStorageBuffer 1 0
// ADDRESS-DAG: ConstantDataPointerPushConstant 0 8
// ADDRESS-DAG: ArgumentPointerPushConstant 0 8 8
