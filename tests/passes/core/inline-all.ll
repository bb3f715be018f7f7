; RUN: falx-opt --passes=inline-all %s | FileCheck %s --implicit-check-not=@fill

; Even a function that asks not to be inlined is, and its constant argument folds.
; CHECK: define void @__falx_body(ptr noalias noundef readonly {{.*}} %launch, ptr {{.*}} %closure)
; CHECK: store i32 14, ptr %out
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  call void @fill(ptr %out, i32 7)
  ret void
}

define void @fill(ptr %out, i32 %n) noinline optnone {
  %twice = mul i32 %n, 2
  store i32 %twice, ptr %out
  ret void
}
