// Before:  call @__falx_barrier()        After:  call @__falx_barrier()
//          %next = add %i, 1                     %next = add %i, 1
//          call @__falx_barrier()
//
// A hierarchical kernel has a barrier on both sides of whatever its group does once, and on a CPU
// each barrier costs a loop. A group of one work-item needs none at all.
//
// Before:  store i32 %x, ptr %tile, !tbaa !int          After:  store i32 %x, ptr %tile
//          call @__falx_barrier()                               call @__falx_barrier()
//          load i16, ptr %tile, !tbaa !short                    load i16, ptr %tile
//
// Memory may change its type at a barrier. LLVM moves nothing across the call, but once that is
// gone, only the types would speak, and they say that the two accesses cannot overlap. The same
// goes for the scopes that an inlined function's restrict parameters leave behind.
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <utility>

namespace falx::jit {
namespace {

bool may_synchronise(const llvm::Instruction& step) {
  if (const std::optional<builtin> which = builtin_of(step))
    return effect_of(*which) == builtin_effect::barrier;
  const auto is_ordered = [](const auto* atomic) {
    return atomic && llvm::isStrongerThanMonotonic(atomic->getOrdering());
  };
  const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&step);
  return llvm::isa<llvm::FenceInst>(step) || is_ordered(llvm::dyn_cast<llvm::LoadInst>(&step)) ||
         is_ordered(llvm::dyn_cast<llvm::StoreInst>(&step)) ||
         is_ordered(llvm::dyn_cast<llvm::AtomicRMWInst>(&step)) ||
         (swap && llvm::isStrongerThanMonotonic(swap->getMergedOrdering()));
}

/// Allocations stay apart whatever a kernel does, so the scopes of separate-memory still hold.
void keep_only_allocations(llvm::Instruction& step, unsigned kind) {
  const llvm::MDNode* scopes = step.getMetadata(kind);
  if (!scopes) return;
  llvm::SmallVector<llvm::Metadata*> kept;
  for (llvm::Metadata* each : scopes->operands())
    if (llvm::AliasScopeNode(llvm::cast<llvm::MDNode>(each)).getDomain() ==
        memory_domain(step.getContext()))
      kept.push_back(each);
  step.setMetadata(kind, kept.empty() ? nullptr : llvm::MDNode::get(step.getContext(), kept));
}

void forget_types_in(llvm::Function& body) {
  for (llvm::Instruction& step : llvm::instructions(body)) {
    step.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
    step.setMetadata(llvm::LLVMContext::MD_tbaa_struct, nullptr);
    keep_only_allocations(step, llvm::LLVMContext::MD_alias_scope);
    keep_only_allocations(step, llvm::LLVMContext::MD_noalias);
  }
}

} // namespace

void drop_idle_barriers(kernel& subject) {
  const bool is_alone = subject.facts.shape.local_size == std::array{1U, 1U, 1U};
  if (is_alone && !calls_to(*subject.body, builtin::barrier).empty())
    forget_types_in(*subject.body);
  for (llvm::BasicBlock& block : *subject.body) {
    bool follows_barrier = false;
    for (llvm::Instruction& step : llvm::make_early_inc_range(block)) {
      if (builtin_of(step) != builtin::barrier)
        follows_barrier &= !step.mayReadOrWriteMemory();
      else if (std::exchange(follows_barrier, true) || is_alone)
        step.eraseFromParent();
    }
  }
}

void forget_types(kernel& subject) {
  // Only these two turn every barrier and fence into an instruction that LLVM respects to the end.
  const instruction_set isa = subject.request.isa;
  if (isa == instruction_set::ptx || isa == instruction_set::amdgpu) return;
  if (llvm::any_of(llvm::instructions(*subject.body), may_synchronise))
    forget_types_in(*subject.body);
}

} // namespace falx::jit
