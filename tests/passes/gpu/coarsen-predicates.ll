; A short branch that loads becomes masked accesses, so that the copies go through it together.
; RUN: falx-opt %s --passes=coarsen --narrow --coarsen=strided:2 | FileCheck %s
; CHECK-COUNT-2: call <1 x i32> @llvm.masked.load
; CHECK-COUNT-2: call void @llvm.masked.store

; Every target can compile those.
; DEFINE: %{compile} = falx-opt %s --passes=target-passes --narrow --coarsen=strided:2 --emit
; RUN: %{compile} --target=cuda:sm_90 > %t.ptx
; RUN: %{compile} --target=hip:gfx90a > %t.co
; RUN: %{compile} --target=spirv:sg16 > %t.spv

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  %flag = load i32, ptr %from
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %work, label %done
work:
  %x = load i32, ptr %to
  %y = add i32 %x, %flag
  store i32 %y, ptr %to
  br label %done
done:
  ret void
}
