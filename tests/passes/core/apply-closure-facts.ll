; RUN: falx-opt --pointer=0:16:1 --constant=8:4:1024 --constant=12:2:1 \
; RUN:   --passes=apply-closure-facts %s | FileCheck %s

; A load folds only if facts cover all its bytes.
; CHECK: %out = load ptr, ptr %closure, align 8, !align ![[ALIGN:[0-9]+]]
; CHECK: store i32 1024, ptr %out
; CHECK: store i48 4294968320, ptr %out
; CHECK: store i64 %more, ptr %out
; CHECK: ![[ALIGN]] = !{i64 16}
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %at = getelementptr i8, ptr %closure, i64 8
  %one = load i32, ptr %at
  store i32 %one, ptr %out
  %both = load i48, ptr %at
  store i48 %both, ptr %out
  %more = load i64, ptr %at
  store i64 %more, ptr %out
  ret void
}
