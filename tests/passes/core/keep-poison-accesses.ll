; DEFINE: %{keep} = falx-opt --passes=apply-closure-facts,keep-poison-accesses %s
; RUN: %{keep} --constant=8:4:0 | FileCheck %s
; RUN: %{keep} --constant=8:4:3 | FileCheck %s --check-prefix=SOUND
; RUN: falx-opt --constant=8:4:0 --passes=shared-passes %s 2>&1 | FileCheck %s --check-prefix=WARNS
; RUN: falx-opt --target=cpu:x86-64 --check --constant=8:4:0 --passes=shared-passes %s \
; RUN:   | FileCheck %s --check-prefix=CHECKED

; CHECK: store i32 1, ptr null
; CHECK: null_pointer_is_valid
; SOUND: store i32 1, ptr %element
; SOUND-NOT: null_pointer_is_valid
; WARNS: kernel kernel writes through a null or undefined pointer
; CHECKED: call void @__falx_check_stray(ptr {{[^,]*}}, i32 1, i64 0,
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %at_n = getelementptr i8, ptr %closure, i64 8
  %n = load i32, ptr %at_n
  %divisor = zext i32 %n to i64
  %i = call i64 @__falx_global_id(i32 0)
  %index = urem i64 %i, %divisor
  %element = getelementptr i32, ptr %out, i64 %index
  store i32 1, ptr %element
  ret void
}
