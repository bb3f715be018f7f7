; RUN: falx-opt %s --passes=settle-arithmetic,note-relaxed-arithmetic \
; RUN:   | FileCheck %s --implicit-check-not=fast
; RUN: falx-opt %s --passes=settle-arithmetic --target=cpu:x86-64 | FileCheck %s --check-prefix=CPU
; CHECK: fneg float %a
; CHECK: call float @llvm.fma.f32
; CHECK: @__falx_math_native_rsqrt(float %b)
; CHECK: @__falx_math_native_exp2
; CHECK: %exact = fdiv float
; CHECK: ; relaxed arithmetic: 0
; CPU: fdiv fast

define void @body(ptr %launch, ptr %closure) {
start:
  %a = load volatile float, ptr %closure
  %b = load volatile float, ptr %closure
  %product = fmul fast float %a, %b
  %rest = fsub fast float %b, %product
  %root = call fast float @llvm.sqrt(float %b)
  %quotient = fdiv fast float %rest, %root
  %power = call fast float @__falx_math_expf(float %quotient)
  %exact = fdiv float %power, %a
  store float %exact, ptr %launch
  ret void
}

declare float @__falx_math_expf(float)
