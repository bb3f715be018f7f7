; RUN: falx-opt --kind=nd_range --passes=lower-work-group-scope %s \
; RUN:   | FileCheck %s --implicit-check-not=alloca{{.}}i32

; The work-items change %sum, so it is shared and set once. They only read %step, which dissolves.
; CHECK: %[[SUM:.*]] = call ptr @__falx_local_allocate(i64 4, i64 4)
; CHECK: call void @__falx_barrier()
; CHECK: br i1 %{{.*}}, label %[[ONCE:.*]], label %[[ALL:.*]]
; CHECK: [[ONCE]]:
; CHECK-NEXT: store i32 0, ptr %[[SUM]]
; CHECK: [[ALL]]:
; CHECK-NEXT: call void @__falx_barrier()
; CHECK-NEXT: atomicrmw add ptr %[[SUM]], i32 3
; CHECK-NEXT: call void @__falx_barrier()
; CHECK-NEXT: ret void
define void @__falx_entry(ptr %closure) {
  %sum = alloca i32
  %step = alloca i32
  call void @__falx_run_as_group()
  store i32 0, ptr %sum
  store i32 3, ptr %step
  call void @__falx_enter_work_items(ptr %sum)
  %mine = load i32, ptr %step
  atomicrmw add ptr %sum, i32 %mine monotonic
  call void @__falx_leave_work_items()
  ret void
}

declare void @__falx_run_as_group()
declare void @__falx_enter_work_items(ptr)
declare void @__falx_leave_work_items()
