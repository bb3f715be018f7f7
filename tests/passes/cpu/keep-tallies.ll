; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3 --plan=combine-atomics
; RUN: %{opt} --pointer=0:16:1 --pointer=8:16:2 --passes=keep-tallies | FileCheck %s
; RUN: %{opt} --pointer=0:16:1 --pointer=8:16:1 --passes=keep-tallies \
; RUN:   | FileCheck %s --check-prefix=READ

; CHECK: getelementptr i8, ptr @tally
; CHECK: load i64, ptr @extent
; CHECK: atomicrmw add ptr %bin
; The keys may be the bins.
; READ-NOT: @tally
; READ: ; plan: plain
define void @body(ptr %launch, ptr %closure) {
  %bins = load ptr, ptr %closure
  %second = getelementptr inbounds i8, ptr %closure, i64 8
  %keys = load ptr, ptr %second
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds i16, ptr %keys, i64 %i
  %key = load i16, ptr %from
  %index = zext i16 %key to i64
  %bin = getelementptr inbounds i32, ptr %bins, i64 %index
  %old = atomicrmw add ptr %bin, i32 1 monotonic
  ret void
}
