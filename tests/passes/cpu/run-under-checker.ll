; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --check --kind=nd_range --local-size=64 --plain \
; RUN:   --passes=make-work-item,cut-stages,make-loops,run-under-checker | FileCheck %s

; CHECK: @falx_kernel = constant {{.*}} @"checked entry"
; CHECK: define internal void @"checked entry"
; CHECK-NEXT: call void @__falx_check_run(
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
