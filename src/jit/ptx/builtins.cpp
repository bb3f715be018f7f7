// Before:  call void @__falx_barrier()
//          %y = call i32 @__falx_shuffle_32(i32 %x, i32 %lane)
// After:   call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
//          %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 %lane, i32 31)
//
// A mask may name lanes that do not exist or have ended, so all of them serve a short sub-group
// too.
#include "jit/core/builtins.hpp"

#include "jit/gpu/lowering.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace falx::jit::ptx {
namespace {

namespace nvvm = llvm::Intrinsic;
using builder = llvm::IRBuilderBase;

llvm::Value* first_lane(builder& code, unsigned lanes) {
  if (lanes == warp_size) return code.getInt32(0);
  return code.CreateAnd(code.CreateIntrinsic(nvvm::nvvm_read_ptx_sreg_laneid, {}), ~(lanes - 1));
}

llvm::Value* read_grid(builder& code, gpu::grid_value which, unsigned axis) {
  constexpr nvvm::ID registers[][3] = {
      {nvvm::nvvm_read_ptx_sreg_tid_x, nvvm::nvvm_read_ptx_sreg_tid_y,
       nvvm::nvvm_read_ptx_sreg_tid_z},
      {nvvm::nvvm_read_ptx_sreg_ntid_x, nvvm::nvvm_read_ptx_sreg_ntid_y,
       nvvm::nvvm_read_ptx_sreg_ntid_z},
      {nvvm::nvvm_read_ptx_sreg_ctaid_x, nvvm::nvvm_read_ptx_sreg_ctaid_y,
       nvvm::nvvm_read_ptx_sreg_ctaid_z},
      {nvvm::nvvm_read_ptx_sreg_nctaid_x, nvvm::nvvm_read_ptx_sreg_nctaid_y,
       nvvm::nvvm_read_ptx_sreg_nctaid_z}};
  return code.CreateIntrinsic(registers[static_cast<std::size_t>(which)][axis], {});
}

} // namespace

llvm::Value* own_lanes(builder& code, unsigned lanes) {
  return code.CreateShl(code.getInt32(~0U >> (warp_size - lanes)), first_lane(code, lanes));
}

void lower_builtins(kernel& subject) {
  const unsigned lanes = subject.traits.sub_group_size;
  llvm::Function& body = *subject.body;
  gpu::read_grid(subject, read_grid);
  gpu::define_local_memory(subject);
  gpu::lower_shuffles(subject, [&](builder& code, llvm::Value* word, llvm::Value* lane) {
    return code.CreateIntrinsic(
        nvvm::nvvm_shfl_sync_idx_i32,
        {own_lanes(code, lanes), word, lane, code.getInt32(shuffle_bounds(lanes))});
  });
  replace_calls(body, builtin::address_space, [](builder& code, llvm::CallInst& site) {
    const auto is = [&](nvvm::ID test) {
      return code.CreateIntrinsic(test, {site.getArgOperand(0)});
    };
    return code.CreateSelect(
        is(nvvm::nvvm_isspacep_shared), code.getInt32(1),
        code.CreateSelect(is(nvvm::nvvm_isspacep_local), code.getInt32(2), code.getInt32(0)));
  });
  replace_calls(body, builtin::barrier, [](builder& code, llvm::CallInst&) {
    return code.CreateIntrinsic(nvvm::nvvm_barrier_cta_sync_aligned_all, {code.getInt32(0)});
  });
  replace_calls(body, builtin::sub_group_barrier, [&](builder& code, llvm::CallInst&) {
    return code.CreateIntrinsic(nvvm::nvvm_bar_warp_sync, {own_lanes(code, lanes)});
  });
  replace_calls(body, builtin::end_item, [](builder& code, llvm::CallInst&) {
    return code.CreateIntrinsic(nvvm::nvvm_exit, {});
  });
  replace_calls(body, builtin::ballot, [&](builder& code, llvm::CallInst& site) {
    if (llvm::isOnlyUsedInZeroEqualityComparison(&site))
      return code.CreateZExt(code.CreateIntrinsic(nvvm::nvvm_vote_any_sync,
                                                  {own_lanes(code, lanes), site.getArgOperand(0)}),
                             site.getType());
    llvm::Value* own = own_lanes(code, lanes);
    llvm::Value* votes =
        code.CreateIntrinsic(nvvm::nvvm_vote_ballot_sync, {own, site.getArgOperand(0)});
    if (lanes != warp_size)
      votes = code.CreateLShr(code.CreateAnd(votes, own), first_lane(code, lanes));
    return code.CreateZExt(votes, site.getType());
  });
}

} // namespace falx::jit::ptx
