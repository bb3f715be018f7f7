; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: not %{opt} --passes=limit-private-memory 2>&1 | FileCheck %s

; CHECK: it needs {{[0-9]+}} bytes of private memory for each work-item
define void @body(ptr %launch, ptr %closure) {
  %huge = alloca [2000000000 x i8]
  store volatile i8 1, ptr %huge
  ret void
}
