; RUN: falx-opt %s --target=cpu:x86-64-v3 --lanes=8 --passes=select-truth-values | FileCheck %s

; CHECK: select <8 x i1> %small, <8 x float> splat (float 1.0{{.*}}), <8 x float> zeroinitializer
; CHECK: uitofp <8 x i32> %old
define void @body(ptr %launch, ptr %closure) {
  %array = load ptr, ptr %closure
  %old = load <8 x i32>, ptr %array
  %small = icmp slt <8 x i32> %old, splat (i32 9)
  %truth = uitofp <8 x i1> %small to <8 x float>
  %real = uitofp <8 x i32> %old to <8 x float>
  %product = fmul <8 x float> %truth, %real
  store <8 x float> %product, ptr %array
  ret void
}
