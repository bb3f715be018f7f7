; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --kind=nd_range --local-size=64 --lanes=8 --passes=fit-lanes | FileCheck %s
; RUN: %{opt} --kind=single_task --lanes=8 --passes=fit-lanes | FileCheck %s --check-prefix=ONE

; CHECK: ; plan: lanes=8
; ONE: ; plan: plain
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  ret void
}
