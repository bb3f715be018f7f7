; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes=unwrap-indices | FileCheck %s

define void @body(ptr %launch, ptr %closure) {
start:
  %i = load i32, ptr %closure
  %cut = zext i32 %i to i64
  %whole = load i64, ptr %launch
  %is_first = icmp eq i32 %i, 0
  %is_first_whole = icmp eq i64 %whole, 0
  %is_first_cut = icmp eq i64 %cut, 0
  %either = or i1 %is_first, %is_first_whole
  %any = or i1 %either, %is_first_cut
  br i1 %any, label %done, label %guarded
guarded:
; CHECK: guarded:
; CHECK: [[WIDE:%.+]] = zext i32 %i to i64
; CHECK: [[LEFT:%.+]] = add i64 [[WIDE]], -1
; CHECK: store i64 [[LEFT]]
  %less_one = add i32 %i, -1
  %left = zext i32 %less_one to i64
  store i64 %left, ptr %closure
; CHECK: [[MASKED:%.+]] = add i64 %cut, -1
; CHECK: store i64 [[MASKED]]
  %sum = add i64 %cut, 4294967295
  %masked = and i64 %sum, 4294967295
  store i64 %masked, ptr %closure
; The guard does not cover 2, nor an index that has high bits to lose.
; CHECK: store i64 %further
; CHECK: store i64 %shortened
  %less_two = add i32 %i, -2
  %further = zext i32 %less_two to i64
  store i64 %further, ptr %closure
  %whole_sum = add i64 %whole, 4294967295
  %shortened = and i64 %whole_sum, 4294967295
  store i64 %shortened, ptr %closure
  br label %done
done:
; CHECK: store i64 %unguarded
  %again = add i32 %i, -1
  %unguarded = zext i32 %again to i64
  store i64 %unguarded, ptr %closure
  ret void
}
