; RUN: falx-opt %s --passes=lower-amdgpu-builtins --target=hip:gfx90a --kind=nd_range \
; RUN:   --dimensions=2 | FileCheck %s
; CHECK: target triple = "amdgcn-amd-amdhsa"
; CHECK: @llvm.amdgcn.workitem.id.y()
; CHECK: fence syncscope("workgroup") release
; CHECK-NEXT: call void @llvm.amdgcn.s.barrier()
; CHECK-NEXT: fence syncscope("workgroup") acquire
; CHECK-COUNT-2: call i32 @llvm.amdgcn.ds.bpermute
; CHECK: alloca i32, align 4, addrspace(5)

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
  %variable = alloca i32
  store i32 0, ptr %variable
  ret void
}
