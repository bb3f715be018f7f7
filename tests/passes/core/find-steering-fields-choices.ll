; RUN: falx-opt --target=cpu:x86-64 --passes=find-steering-fields --field=pointer:0:8 \
; RUN:   --field=scalar:8:4 --field=scalar:12:4 %s | FileCheck %s

; Outside loops, the format with its eight cases steers, and the flag with one branch does not.
; CHECK: steering fields: 2
define void @__falx_entry(ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_format = getelementptr i8, ptr %closure, i64 8
  %format = load i32, ptr %at_format
  %at_flag = getelementptr i8, ptr %closure, i64 12
  %flag = load i32, ptr %at_flag
  switch i32 %format, label %done [i32 0, label %even  i32 1, label %odd
                                   i32 2, label %even  i32 3, label %odd
                                   i32 4, label %even  i32 5, label %odd
                                   i32 6, label %even  i32 7, label %odd]
even:
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %odd, label %done
odd:
  store i32 1, ptr %out
  br label %done
done:
  ret void
}
