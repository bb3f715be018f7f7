; RUN: falx-opt %s --passes=expand-operations --target=spirv:sg16 | FileCheck %s
; CHECK: [[GREATER:%.*]] = icmp sgt i32 %n, 7
; CHECK: select i1 [[GREATER]], i32 %n, i32 7
; CHECK: [[OFFSET:%.*]] = mul {{.*}}i64 %{{.*}}, 16
; CHECK: getelementptr i8, ptr %out, i64 [[OFFSET]]
; CHECK-COUNT-2: ptrtoint ptr
; CHECK: [[SAME:%.*]] = icmp eq i64
; CHECK: select i1 [[SAME]], i32 1, i32 0
; CHECK-NOT: call
; CHECK: ret void

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %most = call i32 @llvm.smax.i32(i32 %n, i32 7)
  %row = getelementptr [4 x float], ptr %out, i32 %most
  %same = icmp eq ptr %row, %launch
  %word = zext i1 %same to i32
  call void @llvm.assume(i1 %same)
  store i32 %word, ptr %row
  ret void
}
