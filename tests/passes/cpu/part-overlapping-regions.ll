; RUN: falx-opt %s --target=cpu:x86-64-v3 --kind=nd_range \
; RUN:   --passes='function(loop-unroll<O3>),part-overlapping-regions' | FileCheck %s

; Each of nine barriers may be skipped. The test of the last is reached from eight, and gets one.
; CHECK-COUNT-8: call void @__falx_barrier()
; CHECK: call void @__falx_barrier()
; CHECK-NEXT: getelementptr
; CHECK: call void @__falx_barrier()
; CHECK-NOT: call void @__falx_barrier()
define void @body(ptr %launch, ptr %closure) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr i8, ptr %closure, i64 %i
  %flag = load i1, ptr %at
  br i1 %flag, label %wait, label %join
wait:
  call void @__falx_barrier()
  br label %join
join:
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 9
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.full"}}
