; RUN: falx-opt --passes=lower-reports %s | FileCheck %s

@text = constant [3 x i8] c"%d\00"

; CHECK: c"kernel %s, work-item %zu: %s\00"
; CHECK: sext i32 %n to i64
; CHECK: call void @__falx_report(i8 1, ptr @text, ptr %words{{.*}}, i32 1, i64 0)
; CHECK: first:
; CHECK-NEXT: br label %failed
; CHECK: second:
; CHECK-NEXT: br label %failed
; CHECK: failed:
; CHECK: call void @__falx_report(i8 2,
; CHECK-NEXT: call void @__falx_end_item()
; CHECK: reports: 1
define void @__falx_entry(ptr %closure) {
  %n = load i32, ptr %closure
  call i32 (ptr, ...) @printf(ptr @text, i32 %n)
  switch i32 %n, label %done [i32 1, label %first  i32 2, label %second]
first:
  call void @__falx_trap(ptr @text)
  unreachable
second:
  call void @__assert_fail(ptr @text, ptr @text, i32 12, ptr @text)
  unreachable
done:
  ret void
}

declare i32 @printf(ptr, ...)
declare void @__falx_trap(ptr)
declare void @__assert_fail(ptr, ptr, i32, ptr)
