; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=lower-single-thread-atomics | FileCheck %s

; CHECK: load i32, ptr %out
; CHECK: store i32
; CHECK: atomicrmw add ptr %out, i32 2
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  atomicrmw add ptr %out, i32 1 syncscope("singlethread") monotonic
  atomicrmw add ptr %out, i32 2 monotonic
  ret void
}
