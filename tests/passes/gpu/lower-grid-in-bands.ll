; In a grid of 3 by 5 with bands of 2 rows, blocks go down each column of a band, and the last band
; has one row. sed puts a block's place where the pass has read it.
; RUN: falx-opt %s --passes=lower-grid --kind=nd_range --dimensions=2 --narrow --group-band=2 \
; RUN:   | sed -e 's/call.*group_count(i32 0)/add i64 0, 3/; s/call.*group_count(i32 1)/add i64 0, 5/' > %t.ll
; DEFINE: %{x} =
; DEFINE: %{y} =
; DEFINE: %{place} = sed 's/call.*group_id(i32 0)/add i64 0, %{x}/; s/call.*group_id(i32 1)/add i64 0, %{y}/' %t.ll \
; DEFINE:   | opt -S -passes=instsimplify | FileCheck %s
; CHECK: store i64 [[COLUMN]], ptr %out
; CHECK-NEXT: store i64 [[ROW]], ptr %out

; REDEFINE: %{x} = 1
; REDEFINE: %{y} = 2
; RUN: %{place} -DCOLUMN=0 -DROW=3
; REDEFINE: %{y} = 3
; RUN: %{place} -DCOLUMN=2 -DROW=2
; REDEFINE: %{y} = 4
; RUN: %{place} -DCOLUMN=1 -DROW=4

; RUN: falx-opt %s --passes=lower-grid --kind=nd_range --dimensions=2 --folded-grid --group-band=2 \
; RUN:   | FileCheck %s --check-prefix=FOLDED
; FOLDED: ; plan: plain

define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %column = call i64 @__falx_group_id(i32 0)
  %row = call i64 @__falx_group_id(i32 1)
  store i64 %column, ptr %out
  store i64 %row, ptr %out
  ret void
}
