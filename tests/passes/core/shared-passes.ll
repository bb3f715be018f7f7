; RUN: falx-opt --narrow --constant=8:4:8 --passes=shared-passes %s | FileCheck %s
; RUN: falx-opt --passes=shared-passes %s | FileCheck %s --check-prefix=GENERAL

; CHECK: lshr i32 %{{.*}}, 3
; GENERAL: udiv i32
define void @__falx_entry(ptr %closure) {
  %values = load ptr, ptr %closure
  %at_n = getelementptr i8, ptr %closure, i64 8
  %i = call i64 @__falx_global_id(i32 0)
  %mine = getelementptr inbounds i32, ptr %values, i64 %i
  call void @divide(ptr %mine, ptr %at_n)
  ret void
}

define void @divide(ptr %value, ptr %by) {
  %x = load i32, ptr %value
  %n = load i32, ptr %by
  %y = udiv i32 %x, %n
  store i32 %y, ptr %value
  ret void
}
