// Before:  call void @__falx_barrier()
//          %y = call i32 @__falx_shuffle_32(i32 %x, i32 %lane)
//          %p = call ptr @__falx_local_base()
// After:   call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
//          %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 %lane, i32 31)
//          %p = addrspacecast ptr addrspace(3) @local_accessors to ptr
//
// A mask may name lanes that do not exist or have ended, so all of them serve a short sub-group
// too.
#include "jit/core/builtins.hpp"

#include "abi/launch.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace falx::jit::ptx {
namespace {

namespace nvvm = llvm::Intrinsic;
using builder = llvm::IRBuilderBase;

llvm::Value* all_lanes(builder& code) { return code.getInt32(~0U); }

llvm::Value* shuffle(builder& code, llvm::Value* word, llvm::Value* lane) {
  return code.CreateIntrinsic(nvvm::nvvm_shfl_sync_idx_i32,
                              {all_lanes(code), word, lane, code.getInt32(warp_size - 1)});
}

/// With no bytes, the memory whose size the launch gives.
void define_local_memory(llvm::Function& body, builtin base, const char* name,
                         std::uint64_t bytes) {
  if (calls_to(body, base).empty()) return;
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(body.getContext()), bytes);
  auto* memory = new llvm::GlobalVariable(*body.getParent(), type, false,
                                          bytes != 0 ? llvm::GlobalValue::InternalLinkage
                                                     : llvm::GlobalValue::ExternalLinkage,
                                          bytes != 0 ? llvm::UndefValue::get(type) : nullptr, name,
                                          nullptr, llvm::GlobalValue::NotThreadLocal, shared_space);
  memory->setAlignment(llvm::Align(abi::max_alignment));
  replace_calls(body, base, [&](builder& code, llvm::CallInst& site) {
    return code.CreateAddrSpaceCast(memory, site.getType());
  });
}

void lower_exchanges(llvm::Function& body) {
  replace_calls(body, builtin::shuffle_32, [](builder& code, llvm::CallInst& site) {
    return shuffle(code, site.getArgOperand(0), site.getArgOperand(1));
  });
  replace_calls(body, builtin::shuffle_64, [](builder& code, llvm::CallInst& site) {
    llvm::Value* halves =
        code.CreateBitCast(site.getArgOperand(0), llvm::FixedVectorType::get(code.getInt32Ty(), 2));
    for (const std::uint64_t half : {0, 1})
      halves = code.CreateInsertElement(
          halves, shuffle(code, code.CreateExtractElement(halves, half), site.getArgOperand(1)),
          half);
    return code.CreateBitCast(halves, site.getType());
  });
  replace_calls(body, builtin::ballot, [](builder& code, llvm::CallInst& site) {
    return code.CreateZExt(
        code.CreateIntrinsic(nvvm::nvvm_vote_ballot_sync, {all_lanes(code), site.getArgOperand(0)}),
        site.getType());
  });
}

} // namespace

void lower_builtins(kernel& subject) {
  llvm::Function& body = *subject.body;
  define_local_memory(body, builtin::local_base, "local_accessors", 0);
  define_local_memory(body, builtin::static_local_base, "group_variables",
                      std::max(1U, subject.traits.static_local_bytes));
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
  replace_calls(body, builtin::sub_group_barrier, [](builder& code, llvm::CallInst&) {
    return code.CreateIntrinsic(nvvm::nvvm_bar_warp_sync, {all_lanes(code)});
  });
  replace_calls(body, builtin::end_item, [](builder& code, llvm::CallInst&) {
    return code.CreateIntrinsic(nvvm::nvvm_exit, {});
  });
  lower_exchanges(body);
}

} // namespace falx::jit::ptx
