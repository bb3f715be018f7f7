; RUN: falx-opt %s --passes=mark-loops-to-unroll | FileCheck %s -DCOUNT=4
; RUN: falx-opt %s --passes=mark-loops-to-unroll --target=spirv:sg1-cpu | FileCheck %s -DCOUNT=1
; CHECK: label %waits, label %indexes, !llvm.loop ![[WAITS:[0-9]+]]
; CHECK: label %indexes, label %computes{{$}}
; CHECK: label %computes, label %done{{$}}
; CHECK: ![[WAITS]] = distinct
; CHECK-NEXT: "llvm.loop.unroll.count", i32 [[COUNT]]}

; A plan's count applies to every loop, and a loop that is hardly longer is unrolled wholly.
; RUN: falx-opt %s --passes=mark-loops-to-unroll --unroll=16 | FileCheck %s --check-prefix=PLANNED
; PLANNED-COUNT-3: !llvm.loop
; PLANNED: "llvm.loop.unroll.count", i32 16}
; PLANNED: "llvm.loop.unroll.count", i32 20}

; RUN: falx-opt %s --passes=choose-plan --global-size=64 | FileCheck %s --check-prefix=RANKED
; RANKED: ; plan: plain
; RANKED: ; other plan: unroll=16

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %array = alloca [20 x i32]
  br label %waits
waits:
  %i = phi i32 [0, %start], [%next_i, %waits]
  %from = getelementptr inbounds i32, ptr %out, i32 %i
  %x = load i32, ptr %from
  %next_i = add nuw nsw i32 %i, 1
  %more_i = icmp slt i32 %next_i, %n
  br i1 %more_i, label %waits, label %indexes
indexes:
  %j = phi i64 [0, %waits], [%next_j, %indexes]
  %to = getelementptr inbounds i32, ptr %array, i64 %j
  store i32 %x, ptr %to
  %next_j = add nuw nsw i64 %j, 1
  %more_j = icmp ult i64 %next_j, 20
  br i1 %more_j, label %indexes, label %computes
computes:
  %k = phi i32 [%x, %indexes], [%next_k, %computes]
  %next_k = mul i32 %k, 3
  %more_k = icmp slt i32 %next_k, %n
  br i1 %more_k, label %computes, label %done
done:
  ret void
}
