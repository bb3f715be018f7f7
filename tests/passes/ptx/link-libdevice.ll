; RUN: llvm-as %S/library.txt -o %t.bc
; RUN: falx-opt %s --passes=link-libdevice --maths-library=%t.bc | FileCheck %s
; CHECK: %y = call float @__nv_expf(float %x)
; CHECK: %z = call float asm "div.approx.ftz.f32
; The library is told to keep subnormal numbers.
; CHECK: define internal float @__nv_expf
; CHECK-NEXT: sitofp i32 0 to float

; RUN: not falx-opt %s --passes=link-libdevice 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: it calls expf, which is in NVIDIA's libdevice

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %x = load float, ptr %out
  %y = call float @__falx_math_expf(float %x)
  %z = call float @__falx_math_native_divide(float %y, float %x)
  store float %z, ptr %out
  ret void
}

declare float @__falx_math_expf(float)
declare float @__falx_math_native_divide(float, float)
