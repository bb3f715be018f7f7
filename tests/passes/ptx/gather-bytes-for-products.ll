; RUN: falx-opt %s --passes=match-ptx-byte-products | FileCheck %s --implicit-check-not=mul
; The first and the third byte come from the top of another word.
; CHECK: %[[WORD:.*]] = call i32 @llvm.nvvm.prmt(i32 %{{.*}}, i32 %{{.*}}, i32 [[#0x7352]])
; CHECK: call i32 @llvm.nvvm.idp4a.s.u(i32 %{{.*}}, i32 %[[WORD]],

define void @body(ptr %launch, ptr %closure) {
start:
  %a = load <4 x i8>, ptr %closure
  %b = load i32, ptr %launch
  %c = load volatile i32, ptr %launch
  %sum0 = load volatile i32, ptr %launch
  %byte0 = extractelement <4 x i8> %a, i64 0
  %a0 = sext i8 %byte0 to i32
  %low0 = lshr i32 %c, 16
  %b0 = and i32 %low0, 255
  %product0 = mul i32 %a0, %b0
  %sum1 = add i32 %sum0, %product0
  %byte1 = extractelement <4 x i8> %a, i64 1
  %a1 = sext i8 %byte1 to i32
  %low1 = lshr i32 %b, 8
  %b1 = and i32 %low1, 255
  %product1 = mul i32 %a1, %b1
  %sum2 = add i32 %sum1, %product1
  %byte2 = extractelement <4 x i8> %a, i64 2
  %a2 = sext i8 %byte2 to i32
  %low2 = lshr i32 %c, 24
  %b2 = and i32 %low2, 255
  %product2 = mul i32 %a2, %b2
  %sum3 = add i32 %sum2, %product2
  %byte3 = extractelement <4 x i8> %a, i64 3
  %a3 = sext i8 %byte3 to i32
  %low3 = lshr i32 %b, 24
  %b3 = and i32 %low3, 255
  %product3 = mul i32 %a3, %b3
  %sum4 = add i32 %sum3, %product3
  store i32 %sum4, ptr %launch
  ret void
}
