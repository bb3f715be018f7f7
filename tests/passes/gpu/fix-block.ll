; DEFINE: %{fix} = falx-opt %s --passes=fix-block
; RUN: %{fix} --dimensions=2 --block=32,8 | FileCheck %s
; CHECK: ; plan: block=32,8,1
; CHECK: ; local size: 32,8,1

; RUN: %{fix} --dimensions=1 --block=32,8 | FileCheck %s --check-prefix=OPEN
; RUN: %{fix} --dimensions=2 --block=64,8 | FileCheck %s --check-prefix=OPEN
; RUN: %{fix} --kind=nd_range --block=64 | FileCheck %s --check-prefix=OPEN
; OPEN: ; plan: plain
; OPEN: ; local size: 0,0,0

define void @body(ptr %launch, ptr %closure) {
  ret void
}
