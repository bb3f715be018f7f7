; DEFINE: %{rank} = falx-opt %s --passes=apply-closure-facts,choose-plan --narrow --pointer=0:16:1

; An aligned stream gains most from wide accesses, on every GPU. The plain plan is always listed.
; RUN: %{rank} --pointer=8:16:2 --max-coarsening=4 | FileCheck %s
; RUN: %{rank} --pointer=8:16:2 --max-coarsening=4 --target=hip:gfx90a | FileCheck %s
; RUN: %{rank} --pointer=8:16:2 --max-coarsening=4 --target=spirv:sg16 | FileCheck %s
; CHECK: ; plan: coarsen=adjacent:4
; CHECK-NEXT: ; other plan: plain
; CHECK-NEXT: ; local size

; RUN: %{rank} --pointer=8:4:2 --max-coarsening=2 | FileCheck %s --check-prefix=UNALIGNED
; UNALIGNED: ; plan: coarsen=strided:2
; UNALIGNED-NEXT: ; other plan: plain

; Code for one size is timed, and so has more rivals.
; RUN: %{rank} --pointer=8:16:2 --max-coarsening=4 --global-size=4000000 \
; RUN:   | FileCheck %s --check-prefix=TIMED
; TIMED: ; other plan: plain
; TIMED: ; other plan: coarsen=strided:8 block=128,1,1
; TIMED: ; other plan: coarsen=adjacent:4 alternate

; RUN: %{rank} --pointer=8:16:2 | FileCheck %s --check-prefix=SMALL
; SMALL: ; plan: plain
; SMALL-NEXT: ; local size

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %to = getelementptr inbounds float, ptr %out, i64 %i
  %x = load float, ptr %from
  store float %x, ptr %to
  ret void
}
