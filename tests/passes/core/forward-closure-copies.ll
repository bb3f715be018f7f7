; RUN: falx-opt %s --passes=forward-closure-copies | FileCheck %s
; A copy of a copy goes too. One that is written stays.
; CHECK-NOT: alloca [8 x i32]
; CHECK: %written = alloca
; CHECK: getelementptr inbounds i8, ptr %closure, i64 4
; CHECK: %x = load i32, ptr %at, align 4

define void @body(ptr %launch, ptr align 8 %closure) {
start:
  %second = alloca [8 x i32], align 16
  %first = alloca [8 x i32], align 16
  %written = alloca [32 x i8]
  %i = load i32, ptr %closure
  %member = getelementptr i8, ptr %closure, i64 4
  call void @llvm.memcpy(ptr %first, ptr %member, i64 32, i1 false)
  call void @llvm.memcpy(ptr %second, ptr %first, i64 32, i1 false)
  call void @llvm.memcpy(ptr %written, ptr %member, i64 32, i1 false)
  %at = getelementptr i32, ptr %second, i32 %i
  %x = load i32, ptr %at, align 16
  store i32 %x, ptr %written
  ret void
}
