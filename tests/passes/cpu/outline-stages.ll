; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes=outline-stages | FileCheck %s

; CHECK: define {{.*}}void @body(
; CHECK: call void @body.stage(ptr %closure)
; CHECK-NOT: store
; CHECK: define internal void @body.stage(ptr noalias
; CHECK: store i32 1
define void @body(ptr %launch, ptr noalias %closure) {
entry:
  br label %stage, !falx.stage.start !0
stage:
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  br label %done, !falx.stage.end !0
done:
  ret void
}

!0 = !{}
