; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3 --plan=combine-atomics
; RUN: %{opt} --pointer=0:16:1 --pointer=8:16:2 \
; RUN:   --passes=keep-tallies,make-work-item,cut-stages,make-loops,merge-tallies | FileCheck %s

; CHECK-NOT: @tally
; CHECK: alloca [131072 x i8]
; CHECK: store <16 x i32> zeroinitializer
; CHECK-DAG: atomicrmw add {{.*}} syncscope("singlethread")
; CHECK-DAG: icmp ne <16 x i32>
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
