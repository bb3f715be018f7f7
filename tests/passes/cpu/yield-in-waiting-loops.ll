; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --kind=nd_range --local-size=64 --passes=yield-in-waiting-loops | FileCheck %s

; The first loop waits for another work-item. The second only counts.
; CHECK: call void @__falx_sub_group_barrier(), !falx.yield
; CHECK: count:
; CHECK-NOT: !falx.yield
define void @body(ptr %launch, ptr %closure) {
start:
  %flag = load ptr, ptr %closure
  br label %wait
wait:
  %seen = load atomic i32, ptr %flag monotonic, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %wait, label %count
count:
  %k = phi i32 [0, %wait], [%next, %count]
  atomicrmw add ptr %flag, i32 1 monotonic
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %count, label %done
done:
  ret void
}
