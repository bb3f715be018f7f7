; RUN: falx-opt %s --target=cuda:sm_90 --passes=place-ptx-tables | FileCheck %s

; CHECK: @table_ = internal addrspace(4) constant [4 x i32] [i32 1,
; CHECK: @scattered = internal constant
@uniform = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@scattered = internal constant [4 x i32] [i32 5, i32 6, i32 7, i32 8]

define void @body(ptr %launch, ptr %closure) {
  %k = load i64, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %same = getelementptr i32, ptr @uniform, i64 %k
  %own = getelementptr i32, ptr @scattered, i64 %i
  %x = load i32, ptr %same
  %y = load i32, ptr %own
  ret void
}
