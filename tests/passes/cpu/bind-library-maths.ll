; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=bind-library-maths | FileCheck %s

; CHECK: call float @tanhf(float %x)
; CHECK: nobuiltin
define void @body(ptr %launch, ptr %closure) {
  %x = load float, ptr %closure
  %y = call float @__falx_math_tanhf(float %x)
  store float %y, ptr %launch
  ret void
}

declare float @__falx_math_tanhf(float)
