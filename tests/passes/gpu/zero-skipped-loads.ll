; RUN: falx-opt %s --passes=zero-skipped-loads | FileCheck %s
; CHECK: %loaded = phi i32 [ %x, %read ], [ 0, %start ]
; CHECK: %computed = phi i32 [ 5, %read ], [ poison, %start ]
; CHECK: @llvm.masked.load{{.*}}, <1 x i32> zeroinitializer)

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %wanted = load i1, ptr %closure
  br i1 %wanted, label %read, label %done
read:
  %x = load i32, ptr %out
  br label %done
done:
  %loaded = phi i32 [%x, %read], [poison, %start]
  %computed = phi i32 [5, %read], [poison, %start]
  %mask = bitcast i1 %wanted to <1 x i1>
  %masked = call <1 x i32> @llvm.masked.load.v1i32.p0(ptr align 4 %out, <1 x i1> %mask, <1 x i32> poison)
  ret void
}
