; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=expand-reciprocal-roots | FileCheck %s

; CHECK: @body
; CHECK-NOT: call float @__falx_math_rsqrtf
; CHECK: sqrt
define void @body(ptr %launch, ptr %closure) {
  %x = load float, ptr %closure
  %y = call float @__falx_math_rsqrtf(float %x)
  store float %y, ptr %launch
  ret void
}

declare float @__falx_math_rsqrtf(float)
