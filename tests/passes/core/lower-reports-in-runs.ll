; RUN: falx-opt --passes=lower-reports,tidy %s | FileCheck %s --implicit-check-not=double

@text = constant [3 x i8] c"%f\00"

; Three prints share a call. The store may change a text, so the fourth has its own.
; CHECK: call void @__falx_report(i8 1, ptr %
; CHECK: br i1 {{.*}}, !llvm.loop
; CHECK-NOT: @__falx_report
; CHECK: store i8 0, ptr %out
; CHECK: call void @__falx_report(i8 1, ptr {{(nonnull )?}}@text
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %x = load float, ptr %out
  %wide = fpext float %x to double
  call i32 (ptr, ...) @printf(ptr @text, double %wide)
  call i32 (ptr, ...) @printf(ptr @text, double 1.5)
  call i32 (ptr, ...) @printf(ptr @text, double %wide, i32 7)
  store i8 0, ptr %out
  call i32 (ptr, ...) @printf(ptr @text, double %wide)
  ret void
}

declare i32 @printf(ptr, ...)
