; RUN: falx-opt --kind=looped --closure-size=16 --passes=mark-looped-items %s | FileCheck %s
; RUN: falx-opt --kind=looped --closure-size=16 --passes=shared-passes %s \
; RUN:   | FileCheck %s --check-prefix=FRESH --implicit-check-not=sideeffect

; CHECK-LABEL: define void @visit_share
; CHECK: call void @llvm.sideeffect()
; CHECK-NEXT: call void @item(
; CHECK-NOT: call void @llvm.sideeffect()

; Each of the user's work-items starts from the member's first value.
; FRESH: %[[FIRST:.*]] = load i32
; FRESH: %[[MORE:.*]] = add i32 %[[FIRST]], 1
; FRESH: store volatile i32 %[[MORE]]
define void @visit_share(ptr %visit) {
start:
  %width = call i64 @__falx_local_size(i32 0)
  %lane = call i64 @__falx_local_id(i32 0)
  br label %loop
loop:
  %k = phi i64 [%lane, %start], [%next, %loop]
  call void @item(ptr %visit)
  %next = add i64 %k, %width
  %again = icmp ult i64 %next, 100000
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @item(ptr %this) {
  %at_count = getelementptr i8, ptr %this, i64 8
  %count = load i32, ptr %at_count
  %more = add i32 %count, 1
  store i32 %more, ptr %at_count
  %out = load ptr, ptr %this
  store volatile i32 %more, ptr %out
  ret void
}

define void @__falx_entry(ptr %closure) {
  call void @visit_share(ptr %closure)
  ret void
}
