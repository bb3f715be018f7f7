; RUN: split-file %s %t
; RUN: falx-opt --passes=check-resolved %t/supplied.ll
; RUN: not falx-opt --passes=check-resolved %t/undefined.ll 2>&1 | FileCheck %s
; RUN: not falx-opt --passes=inline-all,check-resolved %t/recursive.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=RECURSIVE

; CHECK: it uses solve(), which has no definition for devices
; RECURSIVE: its SYCL_EXTERNAL functions are recursive

;--- supplied.ll
declare float @__falx_math_sinf(float)
declare void @unused()
define void @__falx_entry(ptr %closure) {
  call void @__falx_barrier()
  call float @__falx_math_sinf(float 1.0)
  ret void
}

;--- undefined.ll
declare void @_Z5solvev()
define void @__falx_entry(ptr %closure) {
  call void @_Z5solvev()
  ret void
}

;--- recursive.ll
define void @again() {
  call void @__falx_barrier()
  call void @again()
  ret void
}
define void @__falx_entry(ptr %closure) {
  call void @again()
  ret void
}
