; RUN: falx-opt %s --passes=make-spirv-entry --target=spirv:sg16 --closure-size=12 | FileCheck %s
; CHECK: define void @falx_kernel(ptr addrspace(3) %0, {{(i64 %[0-9]+, ){9}i64}} %10, ptr addrspace(1) %11, ptr addrspace(1) %12, i64 %13, i64 %14)
; CHECK: [[CLOSURE:%.*]] = alloca [2 x i64]
; CHECK: %out = load ptr, ptr [[CLOSURE]]

; RUN: falx-opt %s --passes=make-spirv-entry --target=spirv:sg16 --closure-size=1000 \
; RUN:   | FileCheck %s --check-prefix=LARGE
; LARGE: define void @falx_kernel({{.*}} %12, ptr addrspace(1) %13)

; RUN: falx-opt %s --passes=make-spirv-entry --target=spirv:sg16 --closure-size=16 \
; RUN:   --pointer=0:16:1 --pointer=8:16:0 | FileCheck %s --check-prefix=KNOWN
; KNOWN: define void @falx_kernel({{.*}} %12, ptr addrspace(1) %13, i64 %14)

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  ret void
}
