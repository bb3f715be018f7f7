; RUN: falx-opt %s --target=cpu:x86-64-v3 --kind=nd_range --local-size=64 \
; RUN:   --passes=enter-sub-group-loops-together | FileCheck %s

; CHECK: store i64 %self
; CHECK-NEXT: call void @__falx_sub_group_barrier()
; CHECK: load i64
; CHECK: call void @__falx_sub_group_barrier()
; CHECK-NOT: call void
define void @body(ptr %launch, ptr %closure) {
start:
  %self = call i64 @__falx_local_id(i32 0)
  %tile = call ptr @__falx_local_base()
  %mine = getelementptr i64, ptr %tile, i64 %self
  store i64 %self, ptr %mine
  br label %add
add:
  %step = phi i64 [1, %start], [%next, %add]
  %other = getelementptr i64, ptr %mine, i64 %step
  %value = load i64, ptr %other
  store i64 %value, ptr %mine
  call void @__falx_sub_group_barrier()
  %next = shl i64 %step, 1
  %again = icmp ult i64 %next, 32
  br i1 %again, label %add, label %done
done:
  ret void
}
