; DEFINE: %{link} = falx-opt %s --passes=lower-amdgpu-builtins,link-ocml --target=hip:gfx90a
; RUN: llvm-as %S/library.txt -o %t.bc
; RUN: %{link} --maths-library=%t.bc | FileCheck %s
; CHECK: @__oclc_ISA_version = internal addrspace(4) constant i32 9010
; CHECK: %y = call float @__ocml_exp_f32(float %x)
; CHECK: fdiv arcp afn float %y, %x
; CHECK: define internal float @__ocml_exp_f32

; RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: it calls expf, which is in ROCm's device libraries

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
