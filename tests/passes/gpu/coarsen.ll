; DEFINE: %{coarsen} = falx-opt %s --passes=coarsen --narrow
; RUN: %{coarsen} --coarsen=adjacent:2 | FileCheck %s
; RUN: %{coarsen} --coarsen=adjacent:2 --target=hip:gfx1100 | FileCheck %s
; RUN: %{coarsen} --coarsen=adjacent:2 --target=spirv:sg16 | FileCheck %s
; CHECK: call i64 @__falx_global_size(i32 0)
; CHECK: br i1 {{.*}}, label %one_by_one
; CHECK: load float
; CHECK-NEXT: load float
; CHECK-NEXT: store float
; CHECK-NEXT: store float
; CHECK: ; plan: coarsen=adjacent:2
; CHECK: ; local size: 256,1,1
; CHECK: ; items per thread: 2

; A plan that the kernel cannot follow becomes the plain one.
; RUN: %{coarsen} --coarsen=groups:2 | FileCheck %s --check-prefix=PLAIN
; RUN: %{coarsen} --coarsen=strided:2 --folded-grid | FileCheck %s --check-prefix=PLAIN
; RUN: %{coarsen} --coarsen=strided:2 --target=spirv:sg1-cpu | FileCheck %s --check-prefix=PLAIN
; PLAIN: load float
; PLAIN-NEXT: store float
; PLAIN: ; plan: plain

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %to = getelementptr inbounds float, ptr %out, i64 %i
  %x = load float, ptr %from
  store float %x, ptr %to
  ret void
}
