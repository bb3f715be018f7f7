; RUN: falx-opt --kind=nd_range --passes=print-barrier-regions %s | FileCheck %s

; CHECK: ; in step
; CHECK-NEXT: ; region 0
; CHECK-NEXT: ; region 1
; CHECK-DAG: %values: recomputed
; CHECK-DAG: %i: recomputed
; CHECK-DAG: %mine: recomputed
; CHECK-DAG: %first: shared
; CHECK-DAG: %own: saved
define void @__falx_entry(ptr %closure) {
  %values = load ptr, ptr %closure
  %i = call i64 @__falx_local_id(i32 0)
  %mine = getelementptr i32, ptr %values, i64 %i
  %first = load i32, ptr %values
  %own = load i32, ptr %mine
  call void @__falx_barrier()
  %sum = add i32 %first, %own
  store i32 %sum, ptr %mine
  ret void
}
