; DEFINE: %{opt} = falx-opt %s --kind=nd_range --local-size=64 --lanes=32 \
; DEFINE:   --passes=make-work-item,cut-stages,vectorise-stages
; RUN: %{opt} --target=cpu:x86-64-v3 | FileCheck %s --check-prefix=AVX2
; RUN: %{opt} --target=cpu:icelake-server | FileCheck %s --check-prefix=VBMI
; RUN: %{opt} --target=cpu:x86-64 | FileCheck %s --check-prefix=SSE --implicit-check-not=pshuf

; Six bits reach four pieces of 16 bytes, or one of 64. The short variable must not be overrun.
; AVX2-COUNT-4: call <32 x i8> @llvm.x86.avx2.pshuf.b
; AVX2-NOT: call <32 x i8> @llvm.x86.avx2.pshuf.b
; VBMI: call <64 x i8> @llvm.x86.avx512.permvar.qi.512
; VBMI-NOT: call <64 x i8> @llvm.x86.avx512.permvar.qi.512
; SSE: load <32 x i8>
@short = private constant [3 x i8] c"abc"

define void @body(ptr %launch, ptr %closure) {
  %data = load ptr, ptr %closure
  %at_table = getelementptr i8, ptr %closure, i64 8
  %table = load ptr, ptr %at_table
  %i = call i64 @__falx_local_id(i32 0)
  %at = getelementptr inbounds i8, ptr %data, i64 %i
  %byte = load i8, ptr %at
  %six_bits = lshr i8 %byte, 2
  %index = zext i8 %six_bits to i64
  %in_table = getelementptr inbounds i8, ptr %table, i64 %index
  %first = load i8, ptr %in_table
  %in_short = getelementptr inbounds i8, ptr @short, i64 %index
  %second = load i8, ptr %in_short
  %sum = add i8 %first, %second
  store i8 %sum, ptr %at
  ret void
}
