; RUN: falx-opt --passes=canonical-flow %s | FileCheck %s --implicit-check-not=unreachable

; CHECK: br i1 %skips, label %fails, label %loop.preheader
; CHECK: done:
; CHECK-NEXT: %next.lcssa = phi
; CHECK: return:
; CHECK-NEXT: ret void
; CHECK-NOT: ret void
define void @kernel(ptr %out, i1 %skips) {
start:
  br i1 %skips, label %fails, label %loop
fails:
  call void @__falx_end_item()
  unreachable
loop:
  %k = phi i32 [0, %start], [%next, %loop]
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr %out
  ret void
}
