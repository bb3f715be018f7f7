; RUN: split-file %s %t
; DEFINE: %{copy} = falx-opt --closure-size=16 --passes=copy-written-closure
; RUN: %{copy} %t/store.ll | FileCheck %s
; RUN: %{copy} %t/fill.ll | FileCheck %s
; RUN: %{copy} %t/atomic.ll | FileCheck %s
; RUN: %{copy} %t/number.ll | FileCheck %s
; RUN: %{copy} %t/table.ll | FileCheck %s
; RUN: %{copy} %t/lost.ll | FileCheck %s
; RUN: %{copy} %t/reader.ll | FileCheck %s --check-prefix=SHARED
; RUN: %{copy} %t/inspected.ll | FileCheck %s --check-prefix=SHARED
; RUN: %{copy} --closure-alignment=256 %t/reader.ll | FileCheck %s --check-prefix=SHARED
; RUN: %{copy} --closure-alignment=256 %t/inspected.ll | FileCheck %s --check-prefix=ALIGNED
; RUN: not %{copy} --closure-alignment=8192 %t/reader.ll 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: falx-opt --closure-size=16 --constant=8:4:41 --passes=shared-passes %t/store.ll \
; RUN:   | FileCheck %s --check-prefix=FACT

; CHECK: %own = alloca [16 x i8], align 8
; CHECK: call void @llvm.memcpy{{.*}}(ptr align 8 %own, ptr align 8 %closure, i64 16
; CHECK-NOT: %closure
; SHARED-NOT: %own
; ALIGNED: ptr noalias noundef readonly align 128 dereferenceable(16) %closure
; ALIGNED: %own = alloca [16 x i8], align 256
; REFUSED: aligned to 8192 bytes, and the limit is 4096

; A fact gives the member's first value, not its later ones.
; FACT: store i32 42

;--- store.ll
define void @__falx_entry(ptr %closure) {
  %member = getelementptr i8, ptr %closure, i64 8
  %first = load i32, ptr %member
  %more = add i32 %first, 1
  store i32 %more, ptr %member
  call void @__falx_barrier()
  %later = load i32, ptr %member
  %out = load ptr, ptr %closure
  store i32 %later, ptr %out
  ret void
}

;--- fill.ll
define void @__falx_entry(ptr %closure) {
  %from = load ptr, ptr %closure
  call void @llvm.memcpy(ptr %closure, ptr %from, i64 16, i1 false)
  ret void
}

;--- atomic.ll
declare void @__falx_atomic_store_32(ptr, i32, i32, i32)
define void @__falx_entry(ptr %closure) {
  call void @__falx_atomic_store_32(ptr %closure, i32 1, i32 0, i32 0)
  ret void
}

;--- number.ll
define void @__falx_entry(ptr %closure) {
  %address = ptrtoint ptr %closure to i64
  %later = add i64 %address, 8
  %member = inttoptr i64 %later to ptr
  store i32 1, ptr %member
  ret void
}

;--- table.ll
define void @__falx_entry(ptr %closure) {
  %table = alloca [2 x ptr]
  %copy = alloca [2 x ptr]
  store ptr %closure, ptr %table
  call void @llvm.memcpy(ptr %copy, ptr %table, i64 16, i1 false)
  %i = call i64 @__falx_global_id(i32 0)
  %entry = getelementptr ptr, ptr %copy, i64 %i
  %this = load ptr, ptr %entry
  store i32 1, ptr %this
  ret void
}

;--- lost.ll
define void @__falx_entry(ptr %closure) {
  %tile = call ptr @__falx_local_base()
  store ptr %closure, ptr %tile
  call void @__falx_barrier()
  %this = load ptr, ptr %tile
  store i32 1, ptr %this
  ret void
}

;--- reader.ll
; It writes through a member that it reaches by way of a table, and through the table's neighbour.
define void @__falx_entry(ptr %closure) {
  %table = alloca [2 x ptr]
  %pair = alloca [2 x ptr]
  store ptr %closure, ptr %table
  %i = call i64 @__falx_global_id(i32 0)
  %entry = getelementptr ptr, ptr %table, i64 %i
  %this = load ptr, ptr %entry
  %out = load ptr, ptr %this
  store i32 1, ptr %out

  store ptr %closure, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 8
  store ptr %out, ptr %second
  %again = load ptr, ptr %second
  store i32 2, ptr %again
  ret void
}

;--- inspected.ll
define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %address = ptrtoint ptr %closure to i64
  store i64 %address, ptr %out
  ret void
}
