; DEFINE: %{coarsen} = falx-opt %s --passes=coarsen --narrow --kind=nd_range --local-size=64

; Each group has its own local memory, and all share the barrier.
; RUN: %{coarsen} --coarsen=groups:2 --local-bytes=256 | FileCheck %s --check-prefix=GROUPS
; GROUPS: mul nuw i64 %{{.*}}, 256
; GROUPS: store i64
; GROUPS-NEXT: store i64
; GROUPS-NEXT: call void @__falx_barrier()
; GROUPS-NEXT: load i64
; GROUPS-NEXT: load i64
; GROUPS: ; groups per block: 2

; The factor shrinks until the groups' local memory fits a block, or a block holds whole sub-groups.
; RUN: %{coarsen} --coarsen=groups:8 --local-bytes=16384 | FileCheck %s --check-prefix=NVIDIA
; NVIDIA: ; plan: coarsen=groups:2
; RUN: %{coarsen} --coarsen=groups:8 --local-bytes=16384 --target=hip:gfx90a \
; RUN:   | FileCheck %s --check-prefix=AMD
; AMD: ; plan: coarsen=groups:4
; RUN: %{coarsen} --coarsen=items:8 | FileCheck %s --check-prefix=ITEMS
; ITEMS: ; plan: coarsen=items:2
; ITEMS: ; local size: 32,1,1

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %group = call i64 @__falx_group_id(i32 0)
  %self = call i64 @__falx_local_id(i32 0)
  %tile = call ptr @__falx_local_base()
  %mine = getelementptr inbounds i64, ptr %tile, i64 %self
  %to = getelementptr inbounds [64 x i64], ptr %out, i64 %group, i64 %self
  store i64 %group, ptr %mine
  call void @__falx_barrier()
  %first = load i64, ptr %tile
  store i64 %first, ptr %to
  ret void
}
