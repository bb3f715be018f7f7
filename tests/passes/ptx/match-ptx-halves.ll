; RUN: falx-opt %s --passes=match-ptx-halves | FileCheck %s
; CHECK: call half @llvm.fma.f16(half %h, half %h, half 0xH3C00)
; CHECK: fmul bfloat

define void @body(ptr %launch, ptr %closure) {
start:
  %h = load half, ptr %closure
  %wide = fpext half %h to double
  %fused = call double @llvm.fma(double %wide, double %wide, double 1.0)
  %narrow = fptrunc double %fused to half
  store volatile half %narrow, ptr %launch

  %b = load volatile i16, ptr %closure
  %b_word = zext i16 %b to i32
  %b_bits = shl i32 %b_word, 16
  %x = bitcast i32 %b_bits to float
  %square = fmul float %x, %x
  %bits = bitcast float %square to i32
  %size = and i32 %bits, 2147483647
  %is_nan = icmp ugt i32 %size, 2139095040
  %quiet = or i32 %bits, 4194304
  %biased = add i32 %bits, 32767
  %upper = lshr i32 %bits, 16
  %odd = and i32 %upper, 1
  %rounded = add i32 %biased, %odd
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %shifted = lshr i32 %chosen, 16
  %result = trunc i32 %shifted to i16
  store volatile i16 %result, ptr %launch
  ret void
}
