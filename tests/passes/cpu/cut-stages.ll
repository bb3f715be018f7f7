; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --kind=nd_range --local-size=64 --lanes=8 \
; RUN:   --passes=make-work-item,cut-stages | FileCheck %s
; RUN: not %{opt} --passes=cut-stages 2>&1 | FileCheck %s --check-prefix=EARLY

; The loaded value waits in memory, and the address is worked out again.
; CHECK: define void @stage(
; CHECK-NOT: @__falx_barrier
; CHECK: store float %x
; CHECK: define void @stage.1(
; CHECK: load ptr
; CHECK: [[KEPT:%[0-9]+]] = load float
; CHECK: fmul float [[KEPT]], [[KEPT]]
; EARLY: make-work-item must run before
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
