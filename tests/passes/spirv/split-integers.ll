; RUN: falx-opt %s --passes=split-integers --target=spirv:sg16 | FileCheck %s --implicit-check-not=i24 --implicit-check-not=i96
; CHECK-COUNT-3: load i8
; CHECK: add i{{32|64}}
; CHECK-COUNT-3: store i32

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  %small = load i24, ptr %in, align 1
  %wide = zext i24 %small to i96
  %sum = add i96 %wide, -1
  store i96 %sum, ptr %out, align 4
  ret void
}
