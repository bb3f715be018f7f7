; RUN: falx-opt --passes=align-private-memory,instcombine %s | FileCheck %s
; RUN: sed 's/align 512/align 8192/' %s | not falx-opt --passes=align-private-memory - 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; CHECK: %padded = alloca [896 x i8], align 128
; CHECK-NEXT: %line = alloca [128 x i8], align 128
; CHECK: %[[SKIP:.*]] = and i64 %{{.*}}, 384
; CHECK-NEXT: %[[BLOCK:.*]] = getelementptr {{.*}} ptr %padded, i64 %[[SKIP]]
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr nonnull %padded)
; CHECK-NEXT: call void @use(ptr nonnull %[[BLOCK]], ptr nonnull %line)
; REFUSED: a private variable is aligned to 8192 bytes, and the limit is 4096
define void @__falx_entry(ptr %closure) {
  %block = alloca [512 x i8], align 512
  %line = alloca [128 x i8], align 128
  call void @llvm.lifetime.start.p0(ptr %block)
  call void @use(ptr %block, ptr %line)
  ret void
}

declare void @use(ptr, ptr)
