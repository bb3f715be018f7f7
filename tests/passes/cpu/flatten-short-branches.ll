; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --lanes=8 --passes=flatten-short-branches | FileCheck %s
; RUN: %{opt} --plain --passes=flatten-short-branches | FileCheck %s --check-prefix=SCALAR

; CHECK: select i1 %odd
; CHECK: store i32
; CHECK-NOT: store i32
; A division might trap.
; CHECK: br i1 %some, label %divide
; SCALAR: br i1 %odd
define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  %x = load i32, ptr %at
  %odd = trunc i32 %x to i1
  br i1 %odd, label %up, label %down
up:
  %more = mul i32 %x, 3
  store i32 %more, ptr %at
  br label %joined
down:
  %less = lshr i32 %x, 1
  store i32 %less, ptr %at
  br label %joined
joined:
  %some = icmp ne i32 %x, 0
  br i1 %some, label %divide, label %done
divide:
  %part = udiv i32 100, %x
  br label %done
done:
  %result = phi i32 [ %part, %divide ], [ 0, %joined ]
  %byte = trunc i32 %result to i8
  store i8 %byte, ptr %at
  ret void
}
