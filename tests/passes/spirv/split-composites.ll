; RUN: falx-opt %s --passes=split-composites --target=spirv:sg16 | FileCheck %s --implicit-check-not='x float>'
; CHECK-COUNT-3: load float
; CHECK-COUNT-3: fmul float
; CHECK-COUNT-3: store float

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %vector = load <3 x float>, ptr %out
  %squares = fmul <3 x float> %vector, %vector
  store <3 x float> %squares, ptr %out
  ret void
}
