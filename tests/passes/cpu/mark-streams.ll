; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --plan='lanes=8 prefetch stream' --pointer=0:16:1 --pointer=8:16:2 --least-mebi-items=64 \
; RUN:   --passes=separate-memory,mark-streams | FileCheck %s
; RUN: %{opt} --plan='lanes=8 prefetch stream' --passes=mark-streams | FileCheck %s --check-prefix=SMALL

; CHECK: @llvm.prefetch
; CHECK: store float %x, ptr %to, {{.*}}stream
; SMALL-NOT: @llvm.prefetch
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %second = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %second
  %i = call i64 @__falx_global_id(i32 0)
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %to = getelementptr inbounds float, ptr %out, i64 %i
  %x = load float, ptr %from
  store float %x, ptr %to
  ret void
}
