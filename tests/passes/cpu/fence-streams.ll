; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=fence-streams | FileCheck %s

; CHECK: !nontemporal
; CHECK-NEXT: sfence
; CHECK-NEXT: ret void
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  store i32 1, ptr %out, !nontemporal !{i32 1}
  ret void
}
