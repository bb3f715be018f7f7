; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=share-constant-tables | FileCheck %s

; One array is filled by a loop. The other has two values in one place, and stays.
; CHECK: @table = private constant [12 x i8] c"\00\00\00\00\03\00\00\00\06\00\00\00"
; CHECK-NOT: %filled = alloca
; CHECK: %changed = alloca
define void @body(ptr %launch, ptr %closure) {
start:
  %filled = alloca [3 x i32]
  %changed = alloca [2 x i32]
  br label %fill
fill:
  %k = phi i64 [ 0, %start ], [ %next, %fill ]
  %place = getelementptr inbounds i32, ptr %filled, i64 %k
  %narrow = trunc i64 %k to i32
  %value = mul i32 %narrow, 3
  store i32 %value, ptr %place
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %fill, label %use
use:
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds i32, ptr %filled, i64 %i
  %other = getelementptr inbounds i32, ptr %changed, i64 %i
  %x = load i32, ptr %from
  store i32 1, ptr %changed
  %y = load i32, ptr %other
  store i32 2, ptr %changed
  %z = load i32, ptr %other
  %part = add i32 %x, %y
  %sum = mul i32 %part, %z
  %out = load ptr, ptr %closure
  store i32 %sum, ptr %out
  ret void
}
