; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3 --kind=nd_range --local-size=64
; RUN: %{opt} --plan='lanes=8 transpose' --passes=unroll-row-walks | FileCheck %s
; RUN: %{opt} --lanes=8 --passes=unroll-row-walks | FileCheck %s --check-prefix=OFF
; RUN: %{opt} --plan='lanes=8 transpose' \
; RUN:   --passes=unroll-row-walks,make-work-item,cut-stages,vectorise-stages \
; RUN:   | FileCheck %s --check-prefix=PIECES

; CHECK-COUNT-8: load float
; CHECK-NOT: load float
; OFF: load float
; OFF-NOT: load float
; PIECES: define void @vector(
; PIECES-NOT: gather
; PIECES-COUNT-16: load <4 x i32>
define void @body(ptr %launch, ptr %closure) {
start:
  %array = load ptr, ptr %closure
  %i = call i64 @__falx_local_id(i32 0)
  %inside = icmp ult i64 %i, 50
  br i1 %inside, label %walk, label %done
walk:
  %k = phi i64 [ 0, %start ], [ %next, %walk ]
  %sum = phi float [ 0.0, %start ], [ %more, %walk ]
  %row = mul nuw nsw i64 %i, 1000
  %index = add nuw nsw i64 %row, %k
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
