; RUN: falx-opt --passes=allocate-group-variables %s | FileCheck %s

; CHECK-NOT: @tile
@tile = internal global [64 x float] undef, section "falx.group", align 16

; CHECK: %[[TILE:.*]] = call ptr @__falx_local_allocate(i64 256, i64 16)
; CHECK-NOT: call
; CHECK: store float 1.0{{.*}}, ptr %[[TILE]]
; CHECK: getelementptr i8, ptr %[[TILE]], i64 8
define void @__falx_entry(ptr %closure) {
  store float 1.0, ptr @tile
  store float 2.0, ptr getelementptr (i8, ptr @tile, i64 8)
  ret void
}
