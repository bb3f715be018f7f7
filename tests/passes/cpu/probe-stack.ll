; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=probe-stack | FileCheck %s

; CHECK: "probe-stack"="inline-asm"
define void @body(ptr %launch, ptr %closure) {
  %large = alloca [8000000 x i8]
  store volatile i8 1, ptr %large
  ret void
}
