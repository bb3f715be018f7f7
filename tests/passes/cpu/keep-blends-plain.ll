; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --lanes=8 --passes=keep-blends-plain | FileCheck %s

; CHECK: store volatile <8 x i32> %blend
; CHECK: store <8 x i32> %old
define void @body(ptr %launch, ptr %closure) {
  %array = load ptr, ptr %closure
  %old = load <8 x i32>, ptr %array
  %small = icmp slt <8 x i32> %old, splat (i32 9)
  %blend = select <8 x i1> %small, <8 x i32> zeroinitializer, <8 x i32> %old
  store <8 x i32> %blend, ptr %array
  store <8 x i32> %old, ptr %launch
  ret void
}
