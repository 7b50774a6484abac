; Clang up to version 20 calls a kernel with the kernel's own convention.
; RUN: %vulcl run %s -k outer 'int[1] -> 7'
; RUN: %vulcl run %s 'int[1] -> 7' -- --kernel=outer
target triple = "spir"

define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %out) {
  call spir_kernel void @inner(ptr addrspace(1) %out)
  ret void
}
