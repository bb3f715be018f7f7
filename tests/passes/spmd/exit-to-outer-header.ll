; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes=print-divergence | FileCheck %s

; Work-items leave the inner loop at different times, straight for the outer loop's next iteration.
; CHECK: block %outer joins
; CHECK: block %inner partial splits
define void @body(ptr %launch, ptr %closure) {
start:
  %i = call i64 @__falx_global_id(i32 0)
  br label %outer
outer:
  %round = phi i64 [ 0, %start ], [ %next, %inner ]
  %next = add i64 %round, 1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %more, %latch ]
  %more = add i64 %k, 1
  %leaves = icmp eq i64 %k, %i
  br i1 %leaves, label %outer, label %latch
latch:
  %again = icmp ult i64 %k, %round
  br i1 %again, label %inner, label %done
done:
  ret void
}
