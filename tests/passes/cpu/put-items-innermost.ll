; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3 --kind=nd_range --local-size=64
; RUN: %{opt} --plan='lanes=8 items-innermost' \
; RUN:   --passes=put-items-innermost,print-barrier-regions | FileCheck %s
; RUN: %{opt} --lanes=8 --passes=put-items-innermost | FileCheck %s --check-prefix=OFF

; The work-items that skip the loop have ended, so the counter is kept once for the others.
; CHECK: ; in step, but some end early
; CHECK-DAG: %next: {{shared|recomputed}}
; CHECK-DAG: %more: saved
; CHECK: call void @__falx_barrier()
; OFF-NOT: @__falx_barrier
define void @body(ptr %launch, ptr %closure) {
start:
  %array = load ptr, ptr %closure
  %i = call i64 @__falx_local_id(i32 0)
  %inside = icmp ult i64 %i, 50
  br i1 %inside, label %walk, label %done
walk:
  %k = phi i64 [ 0, %start ], [ %next, %walk ]
  %sum = phi float [ 0.0, %start ], [ %more, %walk ]
  %row = mul nuw nsw i64 %k, 1000
  %index = add nuw nsw i64 %row, %i
  %at = getelementptr inbounds float, ptr %array, i64 %index
  %x = load float, ptr %at
  %more = fadd float %sum, %x
  %next = add nuw nsw i64 %k, 1
  %again = icmp ult i64 %next, 1000
  br i1 %again, label %walk, label %keep
keep:
  %to = getelementptr inbounds float, ptr %array, i64 %i
  store float %more, ptr %to
  br label %done
done:
  ret void
}
