; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --plan='lanes=8 refill' --passes=make-work-item,refill-lanes | FileCheck %s
; RUN: %{opt} --lanes=8 --passes=make-work-item,refill-lanes | FileCheck %s --check-prefix=OFF

; CHECK: define void @item(
; CHECK: fetch:
; CHECK-NEXT: atomicrmw add {{.*}} syncscope("singlethread")
; CHECK: round:
; CHECK: ; plan: lanes=8 refill
; OFF-NOT: atomicrmw
define void @body(ptr %launch, ptr %closure) {
start:
  %array = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr inbounds i32, ptr %array, i64 %i
  %first = load i32, ptr %at
  br label %step
step:
  %x = phi i32 [ %first, %start ], [ %next, %step ]
  %next = mul i32 %x, 6
  %again = icmp ugt i32 %next, 100
  br i1 %again, label %step, label %done
done:
  store i32 %next, ptr %at
  ret void
}
