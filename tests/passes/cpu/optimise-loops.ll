; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --lanes=8 --passes=optimise-loops | FileCheck %s

; CHECK: @body
; CHECK-NEXT: store i32 5, ptr %closure
define void @body(ptr %launch, ptr %closure) {
  %slot = alloca i32
  store i32 2, ptr %slot
  %two = load i32, ptr %slot
  %five = add i32 %two, 3
  store i32 %five, ptr %closure
  ret void
}
