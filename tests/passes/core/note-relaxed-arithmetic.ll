; RUN: falx-opt %s --passes=note-relaxed-arithmetic | FileCheck %s
; CHECK: ; relaxed arithmetic: 1

; RUN: sed 's/fadd contract/fadd/' %s > %t.ll
; RUN: falx-opt %t.ll --passes=note-relaxed-arithmetic | FileCheck %s --check-prefix=EXACT
; EXACT: ; relaxed arithmetic: 0

define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %x = load float, ptr %out
  %twice = fadd contract float %x, %x
  store float %twice, ptr %out
  ret void
}
