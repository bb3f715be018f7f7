// For a kernel with groups of 8 by 4 that uses sub-groups of 16:
//
// Before:  %y = call i64 @__falx_local_id(i32 1)
//          %lane = call i32 @__falx_sub_group_lane()
// After:   %y = udiv (call i64 @__falx_local_id(i32 0)), 8
//          %lane = trunc (urem (call i64 @__falx_local_id(i32 0)), 16)
//
// A range kernel gains a test that drops the work-items beyond its range.
#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/spirv/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::spirv {
namespace {

llvm::Value* launch_field(llvm::IRBuilderBase& code, llvm::Type* type, std::size_t offset,
                          unsigned axis) {
  llvm::Value* block = code.GetInsertBlock()->getParent()->getArg(0);
  offset += axis * type->getIntegerBitWidth() / 8;
  return code.CreateZExt(
      code.CreateLoad(type, code.CreateInBoundsPtrAdd(block, code.getInt64(offset))),
      code.getInt64Ty());
}

llvm::Value* global_size(llvm::IRBuilderBase& code, unsigned axis) {
  return launch_field(code, code.getInt64Ty(), offsetof(abi::launch_block, global_size), axis);
}

llvm::Value* local_size(llvm::IRBuilderBase& code, const kernel& subject, unsigned axis) {
  if (const std::uint32_t known = subject.facts.shape.local_size[axis]) return code.getInt64(known);
  return launch_field(code, code.getInt32Ty(), offsetof(abi::launch_block, local_size), axis);
}

void guard_range(kernel& subject) {
  llvm::Function& body = *subject.body;
  replace_calls(body, builtin::global_size, [](llvm::IRBuilderBase& code, llvm::CallInst& site) {
    return global_size(code, axis_of(site));
  });
  llvm::IRBuilder<> code(&*body.front().getFirstNonPHIOrDbgOrAlloca());
  llvm::Value* is_beyond = code.getFalse();
  for (unsigned axis = 0; axis < subject.image.dimensions; ++axis)
    is_beyond = code.CreateOr(is_beyond, code.CreateICmpUGE(call(code, builtin::global_id, axis),
                                                            global_size(code, axis)));
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(is_beyond, code.GetInsertPoint(), true);
  llvm::ReplaceInstWithInst(end, llvm::ReturnInst::Create(body.getContext()));
}

void run_lanes_alone(kernel& subject) {
  llvm::Function& body = *subject.body;
  for (const builtin shuffle : {builtin::shuffle_32, builtin::shuffle_64})
    replace_calls(body, shuffle,
                  [](llvm::IRBuilderBase&, llvm::CallInst& site) { return site.getArgOperand(0); });
  replace_calls(body, builtin::ballot, [](llvm::IRBuilderBase& code, llvm::CallInst& site) {
    return code.CreateZExt(site.getArgOperand(0), site.getType());
  });
  replace_calls(body, builtin::sub_group_barrier,
                [](llvm::IRBuilderBase&, llvm::CallInst&) { return nullptr; });
}

void flatten_groups(kernel& subject) {
  replace_calls(*subject.body, builtin::local_id,
                [&](llvm::IRBuilderBase& code, llvm::CallInst& site) {
                  llvm::Value* id = call(code, builtin::local_id, 0);
                  const unsigned wanted = axis_of(site);
                  for (unsigned axis = 0; axis < wanted; ++axis)
                    id = code.CreateUDiv(id, local_size(code, subject, axis));
                  return wanted + 1 == subject.image.dimensions
                             ? id
                             : code.CreateURem(id, local_size(code, subject, wanted));
                });
}

void number_sub_groups(kernel& subject, bool is_flat) {
  llvm::Function& body = *subject.body;
  const std::uint32_t size = subject.traits.sub_group_size;
  const auto position = [&](llvm::IRBuilderBase& code) {
    llvm::Value* id = code.getInt64(0);
    for (unsigned axis = is_flat ? 1 : subject.image.dimensions; axis-- > 0;)
      id = code.CreateAdd(code.CreateMul(id, local_size(code, subject, axis)),
                          call(code, builtin::local_id, axis));
    return code.CreateTrunc(id, code.getInt32Ty());
  };
  const auto lane = [&](llvm::IRBuilderBase& code) {
    return code.CreateAnd(position(code), size - 1);
  };
  replace_calls(body, builtin::sub_group_lane,
                [&](llvm::IRBuilderBase& code, llvm::CallInst&) { return lane(code); });
  replace_calls(body, builtin::sub_group_id, [&](llvm::IRBuilderBase& code, llvm::CallInst&) {
    return code.CreateUDiv(position(code), code.getInt32(size));
  });
  for (const builtin shuffle : {builtin::shuffle_32, builtin::shuffle_64})
    for (llvm::CallInst* site : calls_to(body, shuffle))
      site->setArgOperand(1, llvm::IRBuilder<>(site).CreateAnd(site->getArgOperand(1), size - 1));
}

} // namespace

void replace_sub_group_barriers(llvm::Function& body) {
  replace_calls(body, builtin::sub_group_barrier, [&](llvm::IRBuilderBase& code, llvm::CallInst&) {
    const auto reach = body.getContext().getOrInsertSyncScopeID(sync_scope_name(scope::work_group));
    code.CreateFence(llvm::AtomicOrdering::Release, reach);
    code.CreateCall(&declare(*body.getParent(), builtin::shuffle_32),
                    {code.getInt32(0), code.getInt32(0)});
    code.CreateFence(llvm::AtomicOrdering::Acquire, reach);
    return nullptr;
  });
}

bool lower_grid(kernel& subject) {
  if (subject.facts.shape.folded_grid)
    throw error("it has more than 2^31 - 1 work-groups along one axis");
  llvm::Function& body = *subject.body;
  if (subject.image.kind == image::kind::range) guard_range(subject);
  if (subject.traits.sub_group_size == 1) run_lanes_alone(subject);
  const bool is_flat = llvm::any_of(std::array{builtin::shuffle_32, builtin::shuffle_64,
                                               builtin::ballot, builtin::sub_group_barrier},
                                    [&](builtin which) { return !calls_to(body, which).empty(); });
  if (is_flat) flatten_groups(subject);
  number_sub_groups(subject, is_flat);
  replace_calls(body, builtin::local_size, [&](llvm::IRBuilderBase& code, llvm::CallInst& site) {
    return local_size(code, subject, axis_of(site));
  });
  for (llvm::CallInst* site : calls_to(body, builtin::end_item)) {
    llvm::ReplaceInstWithInst(site->getParent()->getTerminator(),
                              llvm::ReturnInst::Create(body.getContext()));
    site->eraseFromParent();
  }
  return is_flat;
}

} // namespace falx::jit::spirv
