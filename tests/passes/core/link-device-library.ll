; RUN: falx-opt --passes=link-device-library %s | FileCheck %s

; CHECK-LABEL: define void @kernel
; CHECK: call float @__falx_math_sinf(float %x)
; CHECK: %[[WIDE:.*]] = fpext half %h to float
; CHECK: call float @__falx_math_expf(float %[[WIDE]])
; CHECK: call float @__falx_math_fmodf(float %x, float %x)
; CHECK: call float @llvm.fma.f32
; CHECK: define {{.*}} @strlen(
define void @kernel(float %x, half %h, ptr %text) {
  %sine = call float @sinf(float %x)
  %power = call half @llvm.exp.f16(half %h)
  %rest = frem float %x, %x
  %fused = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  %length = call i64 @strlen(ptr %text)
  ret void
}

declare float @sinf(float)
declare i64 @strlen(ptr)
