; DEFINE: %{opt} = falx-opt %s --kind=nd_range --passes=lower-warp-operations
; RUN: %{opt} --target=cuda:sm_90 | FileCheck %s --check-prefixes=WARP,UNITS
; RUN: %{opt} --target=cuda:sm_70 | FileCheck %s --check-prefix=WARP --implicit-check-not=mma
; RUN: %{opt} --target=cpu:x86-64-v3 | FileCheck %s --check-prefix=STEP --implicit-check-not=tiles

; WARP: call i32 @llvm.nvvm.shfl.sync.idx.i32(
; UNITS: @llvm.nvvm.mma.m16n8k16.row.col.bf16
; STEP: call i32 @__falx_shuffle_32(i32 7, i32 2)
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %y = call i32 @__falx_part_shuffle(i64 15, i32 7, i32 2)
  store i32 %y, ptr %out
  %has = call i1 @__falx_has_matrix_units()
  br i1 %has, label %units, label %done
units:
  call void @__falx_multiply_tiles(i32 1, ptr %out, ptr %out, ptr %out)
  br label %done
done:
  ret void
}

declare i32 @__falx_part_shuffle(i64, i32, i32)
declare i1 @__falx_has_matrix_units()
declare void @__falx_multiply_tiles(i32, ptr, ptr, ptr)
