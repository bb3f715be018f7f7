; RUN: falx-opt --constant=8:1:1 --passes=shared-passes %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=null_pointer_is_valid
; RUN: falx-opt --passes=shared-passes %s 2>&1 | FileCheck %s --check-prefix=QUIET
; RUN: falx-opt --target=cpu:x86-64 --check --constant=8:1:1 --passes=shared-passes %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=QUIET,CHECKED

; The pointer is null only once its condition is a fact.
; CHECK: warning: app.cpp:12: kernel kernel writes through a null or undefined pointer
; QUIET-NOT: warning
; CHECKED: call void @__falx_check_stray
define void @__falx_entry(ptr %closure) !dbg !2 {
start:
  %given = load ptr, ptr %closure
  %at_flag = getelementptr i8, ptr %closure, i64 8
  %flag = load i8, ptr %at_flag
  %is_absent = trunc i8 %flag to i1
  %out = select i1 %is_absent, ptr null, ptr %given
  %i = call i64 @__falx_global_id(i32 0)
  %is_early = icmp ult i64 %i, 9
  br i1 %is_early, label %write, label %done
write:
  %mine = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 1, ptr %mine, !dbg !3
  br label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "app.cpp", directory: "")
!2 = distinct !DISubprogram(name: "kernel", file: !1, type: !DISubroutineType(types: !{}), unit: !0,
                            spFlags: DISPFlagDefinition)
!3 = !DILocation(line: 12, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
