; tile[t * 32] = 0; on line 3 of column.py, as another frontend than Clang might emit it.
target triple = "amdgcn-amd-amdhsa"

@tile = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @k() !dbg !3 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %index = mul i32 %t, 32
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 0, ptr addrspace(3) %address, !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "column.py", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 3, column: 5, scope: !3)
