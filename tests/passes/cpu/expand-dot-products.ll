; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes='expand-dot-products,function(instcombine<no-verify-fixpoint>)' \
; RUN:   | FileCheck %s

; -1 * 255 + 2 * 1 + 3 * 2 + -128 * 3
; CHECK: store i32 -631
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %sum = call i32 @falx.dot(i32 u0x800302ff, i32 u0x030201ff, i1 true, i1 false)
  store i32 %sum, ptr %out
  ret void
}

declare i32 @falx.dot(i32, i32, i1, i1)
