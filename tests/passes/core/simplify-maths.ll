; RUN: falx-opt --passes=simplify-maths %s | FileCheck %s

; A cube takes two roundings, so it stays a power.
; CHECK: fmul float %x, %x
; CHECK-NEXT: fdiv float 1.000000e+00, %x
; CHECK-NEXT: %cube = call float @__falx_math_powf(float %x, float 3.0
; CHECK-NEXT: ret float %x
define float @kernel(float %x) {
  %square = call float @__falx_math_powf(float %x, float 2.0)
  %inverse = call float @__falx_math_powf(float %x, float -1.0)
  %cube = call float @__falx_math_powf(float %x, float 3.0)
  %same = call float @__falx_math_powf(float %x, float 1.0)
  ret float %same
}

declare float @__falx_math_powf(float, float)
