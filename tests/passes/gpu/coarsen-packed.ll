; DEFINE: %{pack} = falx-opt %s --passes=coarsen --narrow --kind=nd_range --coarsen=packed:4

; Each group has its own local memory, and waits only for itself.
; RUN: %{pack} --local-size=32 --local-bytes=256 | FileCheck %s --implicit-check-not='call void @__falx_barrier'
; CHECK: %[[PLACE:.*]] = udiv i32 %[[THREAD:.*]], 32
; CHECK: urem i32 %[[THREAD]], 32
; CHECK: mul nuw i64 %{{.*}}, 256
; CHECK: label %beyond
; CHECK: call void @__falx_sub_group_barrier()
; CHECK: ; local size: 128,1,1
; CHECK: ; groups per block: 4

; A group of two sub-groups needs its block's barrier.
; RUN: %{pack} --local-size=64 --local-bytes=512 | FileCheck %s --check-prefix=PLAIN
; PLAIN: ; plan: plain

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
