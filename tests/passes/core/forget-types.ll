; DEFINE: %{forget} = falx-opt --kind=nd_range --passes=separate-memory,forget-types
; RUN: %{forget} --target=cpu:x86-64 %s | FileCheck %s
; RUN: %{forget} --target=spirv:sg1-cpu %s | FileCheck %s
; RUN: sed 's/@__falx_barrier/@__falx_sub_group_barrier/' %s \
; RUN:   | %{forget} --target=cpu:x86-64 - | FileCheck %s
; RUN: sed 's/^  call void @__falx_barrier()/fence acq_rel/' %s \
; RUN:   | %{forget} --target=cpu:x86-64 - | FileCheck %s
; RUN: falx-opt --kind=nd_range --local-size=1 --passes=separate-memory,drop-idle-barriers %s \
; RUN:   | FileCheck %s
; RUN: %{forget} %s | FileCheck %s --check-prefix=KEPT
; RUN: sed '/^  call void @__falx_barrier/d' %s \
; RUN:   | %{forget} --target=cpu:x86-64 - | FileCheck %s --check-prefix=KEPT

; CHECK-NOT: {{!tbaa|"restrict"}}
; CHECK: "falx.memory"
; CHECK-NOT: "restrict"
; KEPT: !tbaa
; KEPT: "restrict"
define void @__falx_entry(ptr %closure) {
  %tile = call ptr @__falx_local_base()
  store i32 1, ptr %tile, !tbaa !3, !alias.scope !7
  call void @__falx_barrier()
  %half = load i16, ptr %tile, !tbaa !4, !noalias !7
  ret void
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"short", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"restrict"}
!6 = !{!"first", !5}
!7 = !{!6}
