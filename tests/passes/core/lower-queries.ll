; RUN: falx-opt --passes=lower-queries %s | FileCheck %s -DCONTIGUOUS=false
; RUN: falx-opt --target=cpu:x86-64 --passes=lower-queries %s | FileCheck %s -DCONTIGUOUS=true

; CHECK: %[[FIELD:.*]] = getelementptr inbounds i8, ptr %launch, i64 80
; CHECK-NEXT: %[[SCRATCH:.*]] = load ptr, ptr %[[FIELD]]
; CHECK-NEXT: store i1 true, ptr %[[SCRATCH]]
; CHECK-NEXT: store i1 [[CONTIGUOUS]], ptr %[[SCRATCH]]
; CHECK-NEXT: store i32 32, ptr %[[SCRATCH]]
define void @__falx_entry(ptr %closure) {
  %out = call ptr @__falx_scratch()
  %device = call i1 @__falx_is_device()
  store i1 %device, ptr %out
  %contiguous = call i1 @__falx_groups_prefer_contiguous()
  store i1 %contiguous, ptr %out
  %size = call i32 @__falx_sub_group_max_size()
  store i32 %size, ptr %out
  ret void
}
