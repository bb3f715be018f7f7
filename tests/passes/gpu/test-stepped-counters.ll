; RUN: falx-opt %s --passes=test-stepped-counters | FileCheck %s
; CHECK: %next = add i32 %i, 1
; CHECK-NEXT: [[STEPPED:%.*]] = freeze i32 %next
; CHECK: %below = icmp ult i32 [[STEPPED]], 100

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %goes_on = load volatile i1, ptr %out
  %next = add nuw nsw i32 %i, 1
  %below = icmp ult i32 %i, 99
  %again = and i1 %below, %goes_on
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr %out
  ret void
}
