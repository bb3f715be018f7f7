; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --lanes=16 --passes=widen-masks | FileCheck %s
; RUN: falx-opt %s --target=cpu:x86-64-v4 --lanes=16 --passes=widen-masks \
; RUN:   | FileCheck %s --check-prefix=MASKS

; CHECK-COUNT-2: sext <8 x i1>
; CHECK: or <8 x i1>
; CHECK: some:
; CHECK-NOT: <16 x i1>
; CHECK-COUNT-2: call void @llvm.masked.store.v8i32
; MASKS: call void @llvm.masked.store.v16i32
define void @body(ptr %launch, ptr %closure) {
start:
  %array = load ptr, ptr %closure
  %old = load <16 x i32>, ptr %array
  %small = icmp slt <16 x i32> %old, splat (i32 9)
  %bits = bitcast <16 x i1> %small to i16
  %none = icmp eq i16 %bits, 0
  br i1 %none, label %done, label %some
some:
  call void @llvm.masked.store(<16 x i32> zeroinitializer, ptr %array, <16 x i1> %small)
  br label %done
done:
  ret void
}
