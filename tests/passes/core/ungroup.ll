; DEFINE: %{ungroup} = falx-opt --kind=nd_range --local-size=96 --narrow --plan=ungrouped --passes=ungroup
; RUN: %{ungroup} %s | FileCheck %s
; RUN: sed 's/^  ret void/call void @__falx_barrier() ret void/' %s \
; RUN:   | %{ungroup} - | FileCheck %s --check-prefix=KEPT
; CHECK: [[ID:%.*]] = call i64 @__falx_global_id(i32 0)
; CHECK-DAG: udiv i64 [[ID]], 96
; CHECK-DAG: urem i64 [[ID]], 96
; CHECK: ; plan: ungrouped
; KEPT: @__falx_group_id
; KEPT: ; plan: plain

define void @body(ptr %launch, ptr %closure) {
start:
  %group = call i64 @__falx_group_id(i32 0)
  %item = call i64 @__falx_local_id(i32 0)
  %out = load ptr, ptr %closure
  %at = getelementptr i64, ptr %out, i64 %group
  store i64 %item, ptr %at
  ret void
}
