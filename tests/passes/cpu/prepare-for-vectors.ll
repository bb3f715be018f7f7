; DEFINE: %{opt} = falx-opt %s --target=cpu:x86-64-v3
; RUN: %{opt} --passes=prepare-for-vectors | FileCheck %s --implicit-check-not="fmul <"

; CHECK-COUNT-2: fmul float
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %pair = load <2 x float>, ptr %out
  %squares = fmul <2 x float> %pair, %pair
  store <2 x float> %squares, ptr %out
  ret void
}
