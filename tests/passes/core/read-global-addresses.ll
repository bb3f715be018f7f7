; RUN: falx-opt --passes=read-global-addresses %s | FileCheck %s

; CHECK-NOT: @table
@__falx_address.8 = external constant ptr
@__falx_address.16 = external constant ptr
@table = internal constant [2 x ptr] [ptr @__falx_address.8, ptr @__falx_address.16]

; CHECK-LABEL: define
; CHECK-DAG: %[[FIRST:.*]] = getelementptr {{.*}} ptr %closure, i64 8
; CHECK-DAG: %[[SECOND:.*]] = getelementptr {{.*}} ptr %closure, i64 16
; CHECK-DAG: store ptr %[[SECOND]]
; CHECK: %copy = load ptr, ptr %[[FIRST]]
; CHECK-NOT: @__falx_address
define void @__falx_entry(ptr %closure) {
  %copy = load ptr, ptr @__falx_address.8
  %index = load i64, ptr %copy
  %row = getelementptr ptr, ptr @table, i64 %index
  %chosen = load ptr, ptr %row
  %other = load ptr, ptr %chosen
  store i32 1, ptr %other
  ret void
}
