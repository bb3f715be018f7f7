; RUN: falx-opt %s --passes=relieve-ptx-atomics --plan=combine-atomics | FileCheck %s
; RUN: falx-opt %s --passes=relieve-ptx-atomics | FileCheck %s --check-prefix=PLAIN
; CHECK: load atomic i32
; CHECK: br i1 %{{.*}}, label %swapped, label %swap
; CHECK: cmpxchg
; CHECK: [[PEERS:%.*]] = call i32 @llvm.nvvm.match.any.sync.i64
; CHECK: [[SUM:%.*]] = call i32 @llvm.nvvm.redux.sync.add(i32 %n, i32 [[PEERS]])
; CHECK: atomicrmw add ptr %out, i32 [[SUM]]
; PLAIN: atomicrmw add ptr %out, i32 %n

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %n = load i32, ptr %launch
  atomicrmw fmax ptr %out, float 2.0 monotonic
  atomicrmw add ptr %out, i32 %n monotonic
  ret void
}
