; RUN: falx-opt %s --target=cpu:x86-64-v3 --lanes=8 --passes=match-dot-products | FileCheck %s
; RUN: falx-opt %s --target=cpu:znver4 --lanes=16 --passes=target-passes --emit > %t
; RUN: llvm-objdump -d %t | FileCheck %s --check-prefix=VNNI

; CHECK: call i32 @falx.dot(i32 {{%a, i32 %b, i1 true, i1 false|%b, i32 %a, i1 false, i1 true}})
; CHECK-NOT: mul
; VNNI: vpdpwssd
define void @body(ptr %launch, ptr %closure) {
  %array = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr inbounds i32, ptr %array, i64 %i
  %a = load i32, ptr %at
  %b = load i32, ptr %array
  %up0 = shl i32 %a, 24
  %left0 = ashr i32 %up0, 24
  %down0 = lshr i32 %b, 0
  %right0 = and i32 %down0, 255
  %product0 = mul i32 %left0, %right0
  %sum0 = add i32 %a, %product0
  %up1 = shl i32 %a, 16
  %left1 = ashr i32 %up1, 24
  %down1 = lshr i32 %b, 8
  %right1 = and i32 %down1, 255
  %product1 = mul i32 %left1, %right1
  %sum1 = add i32 %sum0, %product1
  %up2 = shl i32 %a, 8
  %left2 = ashr i32 %up2, 24
  %down2 = lshr i32 %b, 16
  %right2 = and i32 %down2, 255
  %product2 = mul i32 %left2, %right2
  %sum2 = add i32 %sum1, %product2
  %up3 = shl i32 %a, 0
  %left3 = ashr i32 %up3, 24
  %down3 = lshr i32 %b, 24
  %right3 = and i32 %down3, 255
  %product3 = mul i32 %left3, %right3
  %sum3 = add i32 %sum2, %product3
  store i32 %sum3, ptr %at
  ret void
}
