; RUN: falx-opt %s --passes=match-ptx-shuffles | FileCheck %s --implicit-check-not='call i32 @__falx_shuffle'
; RUN: falx-opt %s --passes=match-ptx-shuffles --target=cuda:sm_70 | FileCheck %s --check-prefix=OLD
; CHECK: @llvm.nvvm.redux.sync.add(i32 %sum0, i32 -1)
; CHECK: @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %{{.*}}, i32 3, i32 31)
; OLD-COUNT-5: call i32 @llvm.nvvm.shfl.sync.bfly.i32

define void @body(ptr %launch, ptr %closure) {
start:
  %lane = call i32 @__falx_sub_group_lane()
  %sum0 = load i32, ptr %closure
  %from0 = xor i32 %lane, 1
  %theirs0 = call i32 @__falx_shuffle_32(i32 %sum0, i32 %from0)
  %sum1 = add i32 %sum0, %theirs0
  %from1 = xor i32 %lane, 2
  %theirs1 = call i32 @__falx_shuffle_32(i32 %sum1, i32 %from1)
  %sum2 = add i32 %sum1, %theirs1
  %from2 = xor i32 %lane, 4
  %theirs2 = call i32 @__falx_shuffle_32(i32 %sum2, i32 %from2)
  %sum3 = add i32 %sum2, %theirs2
  %from3 = xor i32 %lane, 8
  %theirs3 = call i32 @__falx_shuffle_32(i32 %sum3, i32 %from3)
  %sum4 = add i32 %sum3, %theirs3
  %from4 = xor i32 %lane, 16
  %theirs4 = call i32 @__falx_shuffle_32(i32 %sum4, i32 %from4)
  %sum5 = add i32 %sum4, %theirs4
  %total = call i32 @__falx_shuffle_32(i32 %sum5, i32 0)
  store volatile i32 %total, ptr %launch
  %ahead = add i32 %lane, 3
  %exists = icmp ult i32 %lane, 29
  %source = select i1 %exists, i32 %ahead, i32 %lane
  %shifted = call i32 @__falx_shuffle_32(i32 %sum0, i32 %source)
  store volatile i32 %shifted, ptr %launch
  ret void
}
