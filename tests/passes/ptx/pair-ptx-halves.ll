; RUN: falx-opt %s --passes=pair-ptx-halves | FileCheck %s
; CHECK: fmul <2 x half>

define void @body(ptr %launch, ptr %closure) {
start:
  %x = load half, ptr %closure, align 4
  %second = getelementptr inbounds i8, ptr %closure, i64 2
  %y = load half, ptr %second
  %xx = fmul half %x, %x
  %yy = fmul half %y, %y
  store half %xx, ptr %launch, align 4
  %to = getelementptr inbounds i8, ptr %launch, i64 2
  store half %yy, ptr %to
  ret void
}
