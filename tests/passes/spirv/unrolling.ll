; The target unrolls a loop that waits for memory by itself, and puts the loads first.
; RUN: falx-opt %s --passes=target-passes --target=spirv:sg16 --kind=single_task | FileCheck %s
; CHECK: load float
; CHECK-NOT: store
; CHECK: load float
; CHECK-NOT: store
; CHECK: load float
; CHECK-NOT: store
; CHECK: load float
; CHECK-COUNT-4: store float

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %count = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [0, %start], [%next, %loop]
  %at = getelementptr inbounds float, ptr %out, i64 %i
  %x = load float, ptr %at
  %y = fmul float %x, %x
  store float %y, ptr %at
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}
