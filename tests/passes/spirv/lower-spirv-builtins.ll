; DEFINE: %{lower} = falx-opt %s --passes=lower-spirv-builtins --kind=nd_range --dimensions=2 --local-size=8,4

; With sub-groups, the whole group is launched along axis 0.
; RUN: %{lower} --target=spirv:sg16 | FileCheck %s --check-prefixes=FLAT,GPU
; RUN: %{lower} --target=spirv:sg16-cpu | FileCheck %s --check-prefixes=FLAT,CPU
; FLAT: [[ID:%.*]] = call {{.*}} @__falx_local_id(i32 0)
; FLAT: udiv i64 [[ID]], 8
; FLAT: and i32 %n, 15
; GPU: call void @__falx_sub_group_barrier()
; CPU: fence {{.*}} release
; CPU-NEXT: @__falx_shuffle_32(i32 0, i32 0)

; RUN: %{lower} --target=spirv:sg1-cpu | FileCheck %s --check-prefix=ALONE
; ALONE: %self = call i64 @__falx_local_id(i32 1)
; ALONE: store i64 %self, ptr %out
; ALONE-NEXT: ret void

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %self = call i64 @__falx_local_id(i32 1)
  %tile = call ptr @__falx_local_base()
  store i64 %self, ptr %tile
  call void @__falx_barrier()
  %other = call i64 @__falx_shuffle_64(i64 %self, i32 %n)
  store i64 %other, ptr %out
  call void @__falx_sub_group_barrier()
  ret void
}
