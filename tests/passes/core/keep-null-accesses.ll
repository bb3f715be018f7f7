; RUN: split-file %s %t
; RUN: falx-opt --passes=keep-null-accesses,tidy %t/unset.ll | FileCheck %s --check-prefix=UNSET
; RUN: falx-opt --passes=keep-null-accesses %t/table.ll | FileCheck %s
; RUN: falx-opt --passes=keep-null-accesses %t/atomic.ll | FileCheck %s
; RUN: falx-opt --passes=keep-null-accesses %t/sound.ll | FileCheck %s --check-prefix=SOUND

; UNSET: store i32 1, ptr null
; CHECK: null_pointer_is_valid
; SOUND-NOT: null_pointer_is_valid

;--- unset.ll
define void @__falx_entry(ptr %closure) {
  store i32 1, ptr undef
  ret void
}

;--- table.ll
define void @__falx_entry(ptr %closure) {
  %table = alloca [2 x ptr]
  store ptr null, ptr %table
  %i = load i64, ptr %closure
  %entry = getelementptr ptr, ptr %table, i64 %i
  %out = load ptr, ptr %entry
  store i32 1, ptr %out
  ret void
}

;--- atomic.ll
declare void @__falx_atomic_store_32(ptr, i32, i32, i32)
define void @__falx_entry(ptr %closure) {
  call void @__falx_atomic_store_32(ptr null, i32 1, i32 0, i32 0)
  ret void
}

;--- sound.ll
define void @__falx_entry(ptr %closure) {
  %table = load ptr, ptr %closure
  %out = load ptr, ptr %table
  store ptr null, ptr %out
  ret void
}
