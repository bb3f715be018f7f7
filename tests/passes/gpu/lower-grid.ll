; RUN: falx-opt %s --passes='lower-grid,function(instsimplify,dce)' --narrow \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}global_id' --implicit-check-not='call {{.*}}sub_group'
; CHECK: @__falx_local_size(i32 0)
; CHECK: @__falx_local_id(i32 0)
; CHECK: @__falx_group_id(i32 0)
; CHECK: [[SIZE:%.*]] = load i32
; CHECK: [[FIRST:%.*]] = mul i32
; CHECK: [[ID:%.*]] = add i32 [[FIRST]],
; CHECK: [[INSIDE:%.*]] = icmp ult i32 [[ID]], [[SIZE]]
; CHECK: urem i32 %{{.*}}, 32
; CHECK: br i1 [[INSIDE]], label %{{.*}}, label %beyond
; CHECK: zext nneg i32 [[ID]] to i64

; In a folded grid, a group's number comes from all three axes.
; RUN: falx-opt %s --passes=lower-grid --folded-grid | FileCheck %s --check-prefix=FOLDED
; FOLDED: @__falx_group_id(i32 2)
; FOLDED: @__falx_group_count(i32 1)
; FOLDED-COUNT-2: icmp ult i64

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %lane = call i32 @__falx_sub_group_lane()
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %lane, ptr %to
  ret void
}
