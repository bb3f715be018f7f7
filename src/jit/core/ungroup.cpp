// Code that comes from CUDA states a group size whether or not its work-items work together. If
// they never do, any blocks will serve. With groups of 256:
//
// Before:  %group = call i64 @__falx_group_id(i32 0)
//          %item = call i64 @__falx_local_id(i32 0)
// After:   %group = udiv (call i64 @__falx_global_id(i32 0)), 256      ; in a range kernel
//          %item = urem (call i64 @__falx_global_id(i32 0)), 256
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace falx::jit {
namespace {

bool needs_its_group(const llvm::Instruction& step) {
  if (step.isAtomic() && scope_of(step) < scope::device) return true;
  const auto which = builtin_of(step);
  if (!which) return false;
  using enum builtin;
  return effect_of(*which) != builtin_effect::pure ||
         llvm::is_contained({sub_group_id, sub_group_lane, local_base, static_local_base}, *which);
}

} // namespace

bool may_wait_for_others(const kernel& subject) {
  if (subject.has_native_code) return true;
  return llvm::any_of(llvm::instructions(*subject.body), [](const llvm::Instruction& step) {
    if (step.isVolatile()) return true;
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&step);
    return step.isAtomic() && !(update && update->use_empty() &&
                                update->getOrdering() == llvm::AtomicOrdering::Monotonic);
  });
}

bool can_ungroup(const kernel& subject) {
  const abi::shape_facts& shape = subject.facts.shape;
  return subject.kind == image::kind::nd_range && shape.local_size[0] != 0 && shape.narrow &&
         !shape.folded_grid && !subject.traits.reports && !subject.request.checked &&
         !may_wait_for_others(subject) &&
         llvm::none_of(llvm::instructions(*subject.body), needs_its_group);
}

void ungroup(kernel& subject) {
  // An atomic's old value may have uses that are dead.
  if (subject.plan.ungrouped) run(subject, "function(dce)");
  subject.plan.ungrouped = subject.plan.ungrouped && can_ungroup(subject);
  if (!subject.plan.ungrouped) return;
  const auto sizes = std::exchange(subject.facts.shape.local_size, {});
  using enum builtin;
  for (const builtin which : {local_id, local_size, group_id, group_count})
    replace_calls(*subject.body, which, [&](llvm::IRBuilderBase& code, llvm::CallInst& site) {
      llvm::Value* axis = site.getArgOperand(0);
      llvm::Value* size = code.getInt64(sizes[0]);
      for (unsigned other = 1; other < 3; ++other)
        size = code.CreateSelect(code.CreateICmpEQ(axis, code.getInt32(other)),
                                 code.getInt64(sizes[other]), size);
      if (which == local_size) return size;
      llvm::Value* whole = code.CreateCall(
          &declare(subject.module, which == group_count ? global_size : global_id), axis);
      return which == local_id ? code.CreateURem(whole, size) : code.CreateUDiv(whole, size);
    });
  subject.kind = image::kind::range;
  subject.traits.ungrouped = true;
  run(subject, "tidy");
}

} // namespace falx::jit
