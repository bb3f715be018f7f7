; DEFINE: %{find} = --passes=find-steering-fields --field=pointer:0:8 --field=scalar:8:4 \
; DEFINE:   --field=scalar:12:4 --field=scalar:16:4 --field=scalar:20:4 %s
; RUN: falx-opt --target=cpu:x86-64 %{find} | FileCheck %s --check-prefix=CPU
; RUN: falx-opt %{find} | FileCheck %s --check-prefix=GPU

; The divisor and the loop's bound, but not the term. On a GPU, the real divisor too.
; CPU: steering fields: 10
; GPU: steering fields: 26
define void @__falx_entry(ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_divisor = getelementptr i8, ptr %closure, i64 8
  %divisor = load i32, ptr %at_divisor
  %at_term = getelementptr i8, ptr %closure, i64 12
  %term = load i32, ptr %at_term
  %at_bound = getelementptr i8, ptr %closure, i64 16
  %bound = load i32, ptr %at_bound
  %at_step = getelementptr i8, ptr %closure, i64 20
  %step = load float, ptr %at_step
  %share = udiv i32 %term, %divisor
  %area = fmul float %step, %step
  br label %loop
loop:
  %k = phi i32 [0, %start], [%next, %loop]
  %x = load float, ptr %out
  %y = fdiv float %x, %area
  store float %y, ptr %out
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %bound
  br i1 %again, label %loop, label %done
done:
  ret void
}
