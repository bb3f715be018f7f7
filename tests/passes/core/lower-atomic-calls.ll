; RUN: falx-opt --passes=lower-atomic-calls %s | FileCheck %s

; An order or a scope that is not a constant becomes the strongest.
; CHECK: atomicrmw fadd ptr %at, float %{{.*}} syncscope("device") monotonic
; CHECK: load atomic i32, ptr %at syncscope("work_group") acquire
; CHECK-NEXT: store atomic i32 %n, ptr %at seq_cst
; CHECK-NEXT: cmpxchg ptr %at, i32 0, i32 %n syncscope("sub_group") release monotonic
; CHECK: fence syncscope("device") acq_rel
; CHECK-NEXT: ret void
define void @kernel(ptr %at, i32 %n) {
  call i32 @__falx_atomic_update_32(ptr %at, i32 10, i32 %n, i32 0, i32 3)
  call i32 @__falx_atomic_load_32(ptr %at, i32 3, i32 2)
  call void @__falx_atomic_store_32(ptr %at, i32 %n, i32 %n, i32 %n)
  call i32 @__falx_atomic_compare_exchange_32(ptr %at, i32 0, i32 %n, i32 2, i32 1)
  call void @__falx_fence(i32 3, i32 3)
  call void @__falx_fence(i32 0, i32 3)
  ret void
}

declare i32 @__falx_atomic_update_32(ptr, i32, i32, i32, i32)
declare i32 @__falx_atomic_load_32(ptr, i32, i32)
declare void @__falx_atomic_store_32(ptr, i32, i32, i32)
declare i32 @__falx_atomic_compare_exchange_32(ptr, i32, i32, i32, i32)
declare void @__falx_fence(i32, i32)
