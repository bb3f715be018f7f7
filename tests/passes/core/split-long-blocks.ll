; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes='function(loop-unroll<O3;full-unroll-max=999>,simplifycfg),split-long-blocks,function(simplifycfg)' \
; RUN:   | FileCheck %s

; The pieces outlast LLVM's joining of blocks.
; CHECK-COUNT-62: store volatile
; CHECK: br label %piece
; CHECK-COUNT-4: {{^}}piece
define void @body(ptr %launch, ptr %closure) {
entry:
  %out = load ptr, ptr %closure
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 300
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.full"}}
