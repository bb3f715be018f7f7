; RUN: falx-opt --passes=allocate-local-memory %s | FileCheck %s --implicit-check-not=ptrtoint
; RUN: sed 's/i64 128)/i64 512)/' %s | falx-opt --passes=allocate-local-memory - \
; RUN:   | FileCheck %s --check-prefix=PADDED
; RUN: sed 's/i64 128)/i64 8192)/' %s | not falx-opt --passes=allocate-local-memory - 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; Sixteen bytes or more are aligned for wide accesses.
; CHECK: @__falx_static_local_base()
; CHECK-NEXT: getelementptr inbounds i8, ptr %{{.*}}, i64 0
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 4
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 16
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 128
; CHECK: static local bytes: 136

; PADDED-COUNT-4: and i64 %{{.*}}, 511
; PADDED: getelementptr inbounds i8, ptr %{{.*}}, i64 512
; PADDED: static local bytes: 904
; REFUSED: a group's variable is aligned to 8192 bytes, and the limit is 4096
define void @__falx_entry(ptr %closure) {
  %flag = call ptr @__falx_local_allocate(i64 1, i64 1)
  %count = call ptr @__falx_local_allocate(i64 4, i64 4)
  %text = call ptr @__falx_local_allocate(i64 20, i64 1)
  %line = call ptr @__falx_local_allocate(i64 8, i64 128)
  ret void
}
