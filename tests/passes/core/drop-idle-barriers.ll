; RUN: falx-opt --kind=nd_range --local-size=64 --passes=drop-idle-barriers %s | FileCheck %s
; RUN: falx-opt --kind=nd_range --local-size=1 --passes=drop-idle-barriers %s \
; RUN:   | FileCheck %s --check-prefix=ALONE

; CHECK: call void @__falx_barrier()
; CHECK-NEXT: %next = add
; CHECK-NEXT: store i32 %next
; CHECK-NEXT: call void @__falx_barrier()
; ALONE-NOT: call void @__falx_barrier
define void @__falx_entry(ptr %closure) {
  %tile = call ptr @__falx_local_base()
  %x = load i32, ptr %tile
  call void @__falx_barrier()
  %next = add i32 %x, 1
  call void @__falx_barrier()
  store i32 %next, ptr %tile
  call void @__falx_barrier()
  ret void
}
