; RUN: falx-opt %s --passes=shift-by-powers-of-two | FileCheck %s
; Only the divisor that is an argument gets the test, and its two divisions share it.
; CHECK: call i32 @llvm.ctpop.i32(i32 %n)
; CHECK: br i1
; CHECK: lshr i32 %x,
; CHECK: and i32 %x,
; CHECK: udiv i32 %x, %n
; CHECK-NEXT: urem i32 %x, %n
; CHECK-NOT: br i1
; CHECK: %by_data = udiv

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %x = load i32, ptr %out
  %quotient = udiv i32 %x, %n
  %rest = urem i32 %x, %n
  %by_data = udiv i32 %quotient, %rest
  store i32 %by_data, ptr %out
  ret void
}
