; RUN: falx-opt --pointer=0:16:1 --pointer=8:16:2 --passes=separate-memory,gvn %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,APART
; RUN: falx-opt --pointer=0:16:1 --pointer=8:16:1 --passes=separate-memory,gvn %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,TOGETHER
; RUN: falx-opt --pointer=0:16:1 --pointer=8:16:0 --passes=separate-memory,gvn %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,TOGETHER

declare void @use(i32) memory(inaccessiblemem: write)

define void @__falx_entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %at_in = getelementptr i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  %tile = call ptr @__falx_local_base()

  ; Local memory is never the user's, and its address space is known.
  ; CHECK: store i32 1, ptr %tile
  ; CHECK-NEXT: %more = add i32 %first, 1
  ; CHECK-NEXT: store i32 %more, ptr %out
  %first = load i32, ptr %in
  call void @use(i32 %first)
  %space = call i32 @__falx_address_space(ptr %tile)
  store i32 %space, ptr %tile
  %second = load i32, ptr %in
  %more = add i32 %second, 1
  store i32 %more, ptr %out

  ; APART-NEXT: store i32 %first, ptr %tile
  ; TOGETHER-NEXT: %third = load
  %third = load i32, ptr %in
  store i32 %third, ptr %tile

  ; Nothing moves across a barrier.
  ; CHECK: call void @__falx_barrier()
  ; CHECK-NEXT: %fourth = load
  call void @__falx_barrier()
  %fourth = load i32, ptr %in
  store i32 %fourth, ptr %out
  ret void
}
