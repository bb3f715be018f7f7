; RUN: falx-opt --passes=tidy %s | FileCheck %s --implicit-check-not=alloca

; A variable that only holds a copy of the closure dissolves, and so does a constant branch.
; CHECK: %out = load ptr, ptr %closure
; CHECK-NEXT: store i32 2, ptr %out
; CHECK-NEXT: ret void
define void @__falx_entry(ptr %closure) {
start:
  %copy = alloca [16 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %closure, i64 16, i1 false)
  %out = load ptr, ptr %copy
  br i1 false, label %never, label %always
never:
  store i32 1, ptr %out
  br label %always
always:
  store i32 2, ptr %out
  ret void
}
