; RUN: falx-opt %s --passes=make-spirv-entry --target=spirv:sg16 --closure-size=12 | FileCheck %s
; CHECK: define void @falx_kernel(ptr addrspace(3) %0, {{(i64 %[0-9]+, ){13}i64}} %14)
; CHECK: [[CLOSURE:%.*]] = alloca [2 x i64]
; CHECK: %out = load ptr, ptr [[CLOSURE]]

; RUN: falx-opt %s --passes=make-spirv-entry --target=spirv:sg16 --closure-size=1000 \
; RUN:   | FileCheck %s --check-prefix=LARGE
; LARGE: define void @falx_kernel({{.*}}, i64 %12, ptr addrspace(1) %13)

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  ret void
}
