; RUN: falx-opt %s --passes=lower-ptx-builtins --kind=nd_range --dimensions=2 | FileCheck %s
; CHECK: @local_accessors = external addrspace(3) global [0 x i8], align 128
; CHECK: @llvm.nvvm.read.ptx.sreg.tid.y()
; CHECK: store i64 {{.*}}@local_accessors
; CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK-COUNT-2: call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %{{.*}}, i32 %n, i32 31)

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %self = call i64 @__falx_local_id(i32 1)
  %tile = call ptr @__falx_local_base()
  store i64 %self, ptr %tile
  call void @__falx_barrier()
  %other = call i64 @__falx_shuffle_64(i64 %self, i32 %n)
  store i64 %other, ptr %out
  ret void
}
