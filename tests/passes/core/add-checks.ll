; RUN: falx-opt --target=cpu:x86-64 --kind=nd_range --check --passes=add-checks %s | FileCheck %s
; RUN: falx-opt --target=cpu:x86-64 --kind=nd_range --passes=add-checks %s \
; RUN:   | FileCheck %s --check-prefix=OFF

; OFF-NOT: __falx_check

; A private variable has no bounds. Local memory that nothing writes until the next barrier has
; bounds, but can have no race.
; CHECK-LABEL: define
; CHECK: %out = load ptr
; CHECK: @__falx_check_bounds
; CHECK-NOT: @__falx_check
; CHECK: store i32 1, ptr %own
; CHECK: @__falx_check_stray(ptr @{{.*}}, i32 1,
; CHECK: @__falx_check_touch(
; CHECK: store i32 2, ptr %tile
; CHECK: @__falx_check_barrier(
; CHECK: call void @__falx_barrier()
; CHECK: @__falx_check_stray(ptr @{{.*}}, i32 0,
; CHECK-NOT: @__falx_check_touch
; CHECK: %x = load i32, ptr %tile
; CHECK: @__falx_check_stray(ptr @{{.*}}, i32 1,
; CHECK: store i32 %x, ptr %out
define void @__falx_entry(ptr %closure) {
  %own = alloca i32
  %out = load ptr, ptr %closure
  %tile = call ptr @__falx_local_allocate(i64 64, i64 4)
  store i32 1, ptr %own
  store i32 2, ptr %tile
  call void @__falx_barrier()
  %x = load i32, ptr %tile
  store i32 %x, ptr %out
  ret void
}
