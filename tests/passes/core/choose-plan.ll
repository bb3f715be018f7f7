; RUN: falx-opt --passes=choose-plan %s | FileCheck %s
; RUN: falx-opt --unroll=2 --passes=choose-plan %s | FileCheck %s --check-prefix=GIVEN

; CHECK: ; plan: plain
; GIVEN: ; plan: unroll=2
; GIVEN-NOT: other plan
define void @__falx_entry(ptr %closure) {
  ret void
}
