; RUN: falx-opt --passes=allocate-local-memory %s | FileCheck %s

; Sixteen bytes or more are aligned for wide accesses.
; CHECK: @__falx_static_local_base()
; CHECK-NEXT: getelementptr inbounds i8, ptr %{{.*}}, i64 0
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 4
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 16
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 128
; CHECK: static local bytes: 136
define void @__falx_entry(ptr %closure) {
  %flag = call ptr @__falx_local_allocate(i64 1, i64 1)
  %count = call ptr @__falx_local_allocate(i64 4, i64 4)
  %text = call ptr @__falx_local_allocate(i64 20, i64 1)
  %line = call ptr @__falx_local_allocate(i64 8, i64 128)
  ret void
}
