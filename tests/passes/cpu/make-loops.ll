; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --kind=nd_range --local-size=64 --lanes=8 \
; RUN:   --passes=make-work-item,cut-stages,vectorise-stages,make-loops | FileCheck %s

; CHECK: @falx_kernel = constant
; CHECK-COUNT-1: define
; CHECK: load <8 x float>
; CHECK: icmp ult i64 %{{.*}}, 64
; CHECK: fmul <8 x float>
; CHECK: icmp ult i64 %{{.*}}, 64
; CHECK-NOT: define
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_local_id(i32 0)
  %at = getelementptr inbounds float, ptr %out, i64 %i
  %x = load float, ptr %at
  call void @__falx_barrier()
  %y = fmul float %x, %x
  store float %y, ptr %at
  ret void
}
