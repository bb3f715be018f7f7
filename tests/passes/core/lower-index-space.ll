; RUN: falx-opt --kind=nd_range --local-size=64 --narrow --passes=lower-index-space %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GROUPS
; RUN: falx-opt --passes=lower-index-space %s | FileCheck %s --check-prefixes=CHECK,RANGE

; GROUPS: call range(i64 0, 33554431) i64 @__falx_group_id(i32 0)
; GROUPS: mul nuw nsw i32 %{{.*}}, 64
; GROUPS: call range(i64 0, 64) i64 @__falx_local_id(i32 0)
; GROUPS: zext nneg i32
; RANGE: call range(i64 0, 9223372036854775807) i64 @__falx_global_id(i32 0)

; An axis beyond the kernel's dimensions has one work-item.
; CHECK: store i64 0, ptr %out
; CHECK: store i64 1, ptr %out
; CHECK: call range(i32 0, 32) i32 @__falx_sub_group_lane()
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %out
  %j = call i64 @__falx_global_id(i32 1)
  store i64 %j, ptr %out
  %rows = call i64 @__falx_global_size(i32 1)
  store i64 %rows, ptr %out
  %lane = call i32 @__falx_sub_group_lane()
  ret void
}
