; RUN: falx-opt %s --passes=expand-memory-operations --target=spirv:sg16 \
; RUN:   | FileCheck %s --check-prefix=INTEL
; INTEL: atomicrmw fadd ptr %out

; RUN: falx-opt %s --passes=expand-memory-operations --target=spirv:sg1 | FileCheck %s
; CHECK: [[WORD:%.*]] = load i32
; CHECK: store i32 [[WORD]]
; CHECK: icmp eq i64 %{{.*}}, 100
; CHECK: load atomic i32, ptr %out
; CHECK: fadd float
; CHECK: cmpxchg ptr %out, i32
; CHECK: store i8 {{.*}}, ptr %out

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %in, i64 400, i1 false)
  %old = atomicrmw fadd ptr %out, float 1.0 monotonic
  store i1 true, ptr %out
  ret void
}
