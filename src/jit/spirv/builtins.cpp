// For a kernel with groups of 8 by 4 that uses sub-groups of 16:
//
// Before:  %y = call i64 @__falx_local_id(i32 1)
// After:   %y = udiv (call i64 @__falx_local_id(i32 0)), 8
#include "jit/core/builtins.hpp"
#include "abi/spirv_kernel.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::spirv {
namespace {

llvm::Value* local_size(llvm::IRBuilderBase& code, const kernel& subject, unsigned axis) {
  if (const std::uint32_t known = subject.facts.shape.local_size[axis]) return code.getInt64(known);
  const std::size_t offset = offsetof(abi::launch_block, local_size) + axis * sizeof(std::uint32_t);
  llvm::Value* at = code.CreateInBoundsPtrAdd(subject.body->getArg(0), code.getInt64(offset));
  return code.CreateZExt(code.CreateLoad(code.getInt32Ty(), at), code.getInt64Ty());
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

void wrap_lanes(kernel& subject) {
  const std::uint32_t last = subject.traits.sub_group_size - 1;
  for (const builtin shuffle : {builtin::shuffle_32, builtin::shuffle_64})
    for (llvm::CallInst* site : calls_to(*subject.body, shuffle))
      site->setArgOperand(1, llvm::IRBuilder<>(site).CreateAnd(site->getArgOperand(1), last));
}

/// Intel's driver for CPUs makes a sub-group's barrier wait for the whole work-group, and loses the
/// rest of the kernel if other sub-groups never arrive. An exchange of values holds just the lanes.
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

} // namespace

void lower_builtins(kernel& subject, bool is_cpu) {
  llvm::Function& body = *subject.body;
  if (subject.traits.sub_group_size == 1) run_lanes_alone(subject);
  if (is_cpu) replace_sub_group_barriers(body);
  const bool is_flat = llvm::any_of(std::array{builtin::shuffle_32, builtin::shuffle_64,
                                               builtin::ballot, builtin::sub_group_barrier},
                                    [&](builtin which) { return !calls_to(body, which).empty(); });
  if (is_flat) {
    flatten_groups(subject);
    wrap_lanes(subject);
    subject.entry_name += abi::spirv::flat_suffix;
  }
  replace_calls(body, builtin::local_size, [&](llvm::IRBuilderBase& code, llvm::CallInst& site) {
    return local_size(code, subject, axis_of(site));
  });
  for (llvm::CallInst* site : calls_to(body, builtin::end_item)) {
    llvm::ReplaceInstWithInst(site->getParent()->getTerminator(),
                              llvm::ReturnInst::Create(body.getContext()));
    site->eraseFromParent();
  }
}

} // namespace falx::jit::spirv
