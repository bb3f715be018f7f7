; RUN: falx-opt %s --passes=sink-stores | FileCheck %s
; The first store passes the load of the next element, and neither passes one that may overlap.
; CHECK: %a = load
; CHECK-NEXT: %b = load
; CHECK-NEXT: store i32 %a
; CHECK-NEXT: store i32 %b
; CHECK-NEXT: %c = load

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  br label %loop
loop:
  %first = phi ptr [%out, %start], [%third, %loop]
  %second = getelementptr inbounds i8, ptr %first, i64 4
  %third = getelementptr inbounds i8, ptr %first, i64 8
  %a = load i32, ptr %first
  store i32 %a, ptr %first
  %b = load i32, ptr %second
  store i32 %b, ptr %second
  %c = load i1, ptr %in
  br i1 %c, label %loop, label %done
done:
  ret void
}
