; A record may name a value that does not dominate it, and SPIR-V's may not.
; RUN: %disasm -g -O0 -x ir %s | FileCheck %s
; CHECK: [[UNKNOWN:%[0-9]+]] = OpUndef
; CHECK: DebugValue {{%[0-9]+}} [[UNKNOWN]]
target triple = "spir"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !dbg !3 {
entry:
  %wanted = icmp ne i32 %n, 0
  br i1 %wanted, label %then, label %join
then:
  %x = load volatile i32, ptr addrspace(1) %p
  br label %join
join:
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
  store i32 1, ptr addrspace(1) %p, !dbg !7
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 3, column: 1, scope: !3)
