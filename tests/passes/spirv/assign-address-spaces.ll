; RUN: falx-opt %s --passes=assign-address-spaces --target=spirv:sg16 | FileCheck %s
; CHECK: %variable = alloca i32, align 4, addrspace(5)
; CHECK: %captured = inttoptr i64 %word to ptr addrspace(1)
; CHECK: %next = getelementptr i8, ptr addrspace(1) %captured
; What may be in either is generic.
; CHECK: [[PRIVATE:%.*]] = addrspacecast ptr addrspace(5) %variable to ptr
; CHECK: [[GLOBAL:%.*]] = addrspacecast ptr addrspace(1) %next to ptr
; CHECK: %either = select i1 %which, ptr [[PRIVATE]], ptr [[GLOBAL]]

define void @body(i64 %word, i1 %which) {
  %variable = alloca i32
  %captured = inttoptr i64 %word to ptr
  %next = getelementptr i8, ptr %captured, i64 4
  %either = select i1 %which, ptr %variable, ptr %next
  store i32 1, ptr %either
  ret void
}
