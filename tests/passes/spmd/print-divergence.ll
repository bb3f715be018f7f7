; RUN: falx-opt --passes=print-divergence %s | FileCheck %s --match-full-lines

define void @__falx_entry(ptr %closure) {
; CHECK: ; block %start splits
; CHECK-NEXT: ; %values: uniform
; CHECK-NEXT: ; %i: stride 1
; CHECK-NEXT: ; %row: uniform
; CHECK-NEXT: ; %mine: stride 4
; CHECK-NEXT: ; %narrow: stride 1
; CHECK-NEXT: ; %wide: stride 1, guarded
; CHECK-NEXT: ; %count: varying
start:
  %values = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %row = call i64 @__falx_global_id(i32 1)
  %mine = getelementptr i32, ptr %values, i64 %i
  %narrow = trunc i64 %i to i32
  %wide = sext i32 %narrow to i64
  %count = load i32, ptr %mine
  %is_odd = trunc i32 %count to i1
  br i1 %is_odd, label %odd, label %either
; CHECK: ; block %odd partial
odd:
  br label %either
; CHECK-NEXT: ; block %either joins
; CHECK-NEXT: ; %chosen: varying
either:
  %chosen = phi i32 [1, %odd], [2, %start]
  br label %loop
; Those that are still in the loop agree on its counter. After it, they do not.
; CHECK-NEXT: ; block %loop partial splits
; CHECK-NEXT: ; %k: uniform
loop:
  %k = phi i32 [0, %either], [%next, %loop]
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %latches
; A loop that work-items repeat by different edges has a counter that varies.
; CHECK: ; block %latches joins{{.*}}
; CHECK-NEXT: ; %steps: varying
latches:
  %steps = phi i32 [0, %loop], [%one, %short], [%two, %long]
  %stop = load i1, ptr %values
  br i1 %stop, label %done, label %fork
fork:
  br i1 %is_odd, label %short, label %long
short:
  %one = add i32 %steps, 1
  br label %latches
long:
  %two = add i32 %steps, 2
  br label %latches
; CHECK: ; %last: varying
done:
  %last = add i32 %k, 5
  ret void
}
