; RUN: falx-opt --passes=print-lockstep %s | FileCheck %s --match-full-lines

; One side of a split waits while the other runs, and either may have no lane. All meet again.
; CHECK: ; step 0: %start, lanes of 0
; CHECK-NEXT: ; step 1: %{{odd|even}}, lanes of 1, may be empty
; CHECK-NEXT: ; step 2: %{{odd|even}}, lanes of 2, deferred, may be empty
; CHECK-NEXT: ; step 3: %both, lanes of 0, deferred
; CHECK-NEXT: ; step 4: %loop, lanes of 0
; CHECK-NEXT: ; step 5: repeat %loop, lanes of 5
; CHECK-NEXT: ; step 6: %done, lanes of 0
define void @__falx_entry(ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %is_odd = trunc i64 %i to i1
  br i1 %is_odd, label %odd, label %even
odd:
  store i32 1, ptr %out
  br label %both
even:
  store i32 2, ptr %out
  br label %both
both:
  br label %loop
loop:
  %k = phi i32 [0, %both], [%next, %loop]
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret void
}
