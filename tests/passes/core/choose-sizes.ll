; RUN: falx-opt --kind=looped --passes=choose-sizes %s | FileCheck %s --check-prefix=CUDA
; RUN: falx-opt --target=cpu:x86-64 --kind=looped --sub-group-size=8 --passes=choose-sizes %s \
; RUN:   | FileCheck %s --check-prefix=CPU
; RUN: not falx-opt --sub-group-size=64 --passes=choose-sizes %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; CUDA: local size: 256,1,1
; CUDA-NEXT: sub-group size: 32
; CPU: local size: 8,1,1
; CPU-NEXT: sub-group size: 8
; REFUSED: it needs sub-groups of 64
define void @__falx_entry(ptr %closure) {
  ret void
}
