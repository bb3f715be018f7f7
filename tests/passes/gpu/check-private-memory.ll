; RUN: falx-opt %s --passes=check-private-memory --target=cuda:sm_90 | FileCheck %s
; CHECK: alloca [200000 x i8]
; RUN: not falx-opt %s --passes=check-private-memory --target=hip:gfx90a 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED
; REFUSED: a variable of 200000 bytes, and a work-item's private memory holds 131072

define void @body(ptr %launch, ptr %closure) {
  %array = alloca [200000 x i8]
  ret void
}
