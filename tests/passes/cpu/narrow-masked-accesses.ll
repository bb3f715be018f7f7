; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --lanes=4 --passes=narrow-masked-accesses | FileCheck %s

; CHECK: store <2 x i32>
; CHECK: @llvm.masked.store
define void @body(ptr %launch, ptr %closure) {
  %v = load <4 x i32>, ptr %closure
  call void @llvm.masked.store(<4 x i32> %v, ptr %launch, <4 x i1> <i1 1, i1 1, i1 0, i1 0>)
  call void @llvm.masked.store(<4 x i32> %v, ptr %launch, <4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  ret void
}
