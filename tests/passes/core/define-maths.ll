; RUN: falx-opt --target=cpu:x86-64-v3 --passes=define-maths %s | FileCheck %s --check-prefix=CPU
; RUN: falx-opt --target=spirv:sg16 --passes=define-maths %s | FileCheck %s --check-prefix=DRIVER

; CPU-NOT: @__falx_math_expf
; CPU: call {{.*}}float @llvm.fma.f32
; CPU-NOT: @__falx_math_expf
; DRIVER: call float @__falx_math_expf
define void @__falx_entry(ptr %closure) {
  %at = load ptr, ptr %closure
  %x = load float, ptr %at
  %y = call float @__falx_math_expf(float %x)
  store float %y, ptr %at
  ret void
}

declare float @__falx_math_expf(float)
