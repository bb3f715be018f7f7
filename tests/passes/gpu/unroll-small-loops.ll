; RUN: falx-opt %s --passes=unroll-small-loops | FileCheck %s --implicit-check-not=alloca
; CHECK-COUNT-6: load volatile
; CHECK-NOT: br

define void @body(ptr %launch, ptr %closure) {
start:
  %array = alloca [2 x [3 x i32]]
  br label %outer
outer:
  %i = phi i64 [0, %start], [%next_i, %row_done]
  br label %inner
inner:
  %j = phi i64 [0, %outer], [%next_j, %inner]
  %x = load volatile i32, ptr %closure
  %to = getelementptr inbounds [3 x i32], ptr %array, i64 %i, i64 %j
  store i32 %x, ptr %to
  %next_j = add nuw nsw i64 %j, 1
  %more_j = icmp ult i64 %next_j, 3
  br i1 %more_j, label %inner, label %row_done
row_done:
  %next_i = add nuw nsw i64 %i, 1
  %more_i = icmp ult i64 %next_i, 2
  br i1 %more_i, label %outer, label %done
done:
  %first = load i32, ptr %array
  store i32 %first, ptr %launch
  ret void
}
