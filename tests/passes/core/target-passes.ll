; RUN: falx-opt --passes=shared-passes,target-passes --emit %s | FileCheck %s

; CHECK: .target sm_90
; CHECK: .entry _ZN4falx6kernelEv(
; CHECK: %tid.x
; CHECK: st.global
define void @__falx_entry(ptr %closure) {
  %values = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %mine = getelementptr inbounds i32, ptr %values, i64 %i
  store i32 7, ptr %mine
  ret void
}
