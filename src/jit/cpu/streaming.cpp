// Arrays that a large launch, or a loop, passes over. Prefetching them keeps more lines in flight
// than a core does by itself, and stores that bypass the caches save reading each line first. The
// vectoriser keeps those whose lanes are neighbours.
//
// Before:  a[i] = b[i] + c[i]
// After:   prefetch (b + 8 * i + 2048)  ; and c
//          store a[i], !nontemporal
//          a fence                      ; once, at the end of the thread's share
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/cpu/architecture.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// A line that the kernel touches otherwise is in the cache already.
bool may_share_lines(const access& other, const Instruction& store) {
  return other.instruction != &store &&
         other.may_be_in({origin::place::captured, origin::place::unknown}) &&
         ScopedNoAliasAAResult::mayAliasInScopes(
             store.getMetadata(LLVMContext::MD_alias_scope),
             other.instruction->getMetadata(LLVMContext::MD_noalias));
}

bool passes_over_array(kernel& subject, const access& each) {
  return isa<LoadInst, StoreInst>(each.instruction) && each.is_in({origin::place::captured}) &&
         (subject.hints.least_mebi_items != 0 ||
          loops_of(subject).getLoopFor(each.instruction->getParent()));
}

bool can_stream(kernel& subject, const access& store) {
  // A release would not order it.
  return store.writes && passes_over_array(subject, store) &&
         !loops_of(subject).getLoopFor(store.instruction->getParent()) &&
         none_of(instructions(*subject.body), std::mem_fn(&Instruction::isAtomic)) &&
         none_of(accesses_of(subject).all(),
                 [&](const access& other) { return may_share_lines(other, *store.instruction); });
}

/// How far ahead to prefetch, in bytes. Null if the address takes no long, regular steps.
Value* distance_in_loop(kernel& subject, const access& which, const Loop& loop) {
  const cpu_model& model = *subject.model.cpu;
  const SCEV* step = accesses_of(subject).iteration_stride(which, loop);
  if (!step || step->isZero()) return nullptr;
  // A whole group runs between two iterations of a loop with a barrier.
  const bool waits = any_of(calls_to(*subject.body, builtin::barrier),
                            [&](const CallInst* site) { return loop.contains(site); });
  const auto* known = dyn_cast<SCEVConstant>(step);
  if (!waits && known && known->getAPInt().abs().ult(model.least_prefetched_step)) return nullptr;
  ScalarEvolution& evolution = evolution_of(subject);
  const SCEV* distance = evolution.getMulExpr(
      step, evolution.getConstant(step->getType(), waits ? 1 : model.prefetch_iterations_ahead));
  SCEVExpander expander(evolution, "ahead");
  return expander.isSafeToExpandAt(distance, which.instruction)
             ? expander.expandCodeFor(distance, step->getType(), which.instruction)
             : nullptr;
}

void prefetch(Instruction& access, Value* distance) {
  IRBuilder<> builder(&access);
  Value* line = builder.CreatePtrAdd(getLoadStorePointerOperand(&access), distance);
  // For reading, into the nearest cache, as data.
  builder.CreateIntrinsic(Intrinsic::prefetch, line->getType(),
                          {line, builder.getInt32(0), builder.getInt32(3), builder.getInt32(1)});
}

} // namespace

std::uint64_t streamable_bytes(kernel& subject) {
  std::uint64_t widest = 0;
  for (const access& each : accesses_of(subject).all())
    if (can_stream(subject, each))
      widest = std::max<std::uint64_t>(widest,
                                       subject.module.getDataLayout().getTypeStoreSize(each.type));
  return widest * subject.hints.least_mebi_items << 20;
}

void mark_streams(kernel& subject) {
  if (!subject.plan.prefetches && !subject.plan.streams) return;
  Value* const bytes_ahead = ConstantInt::get(Type::getInt64Ty(subject.module.getContext()),
                                              subject.model.cpu->prefetch_bytes_ahead);
  DenseSet<std::pair<const Loop*, std::uint32_t>> prefetched;
  for (const access& each : accesses_of(subject).all()) {
    const Loop* loop = loops_of(subject).getLoopFor(each.instruction->getParent());
    if (subject.plan.streams && can_stream(subject, each)) {
      mark(*each.instruction, hint::streamed);
    } else if (subject.plan.prefetches && passes_over_array(subject, each) &&
               prefetched.insert({loop, each.origins[0].offset}).second) {
      if (Value* distance = loop ? distance_in_loop(subject, each, *loop) : bytes_ahead)
        prefetch(*each.instruction, distance);
    }
  }
}

void fence_streams(kernel& subject) {
  Function& entry = *subject.body;
  const auto is_streamed = [](const Instruction& each) {
    return each.hasMetadata(LLVMContext::MD_nontemporal);
  };
  if (none_of(instructions(entry), is_streamed)) return;
  for (BasicBlock& block : entry)
    if (isa<ReturnInst>(block.getTerminator())) {
      IRBuilder<> builder(block.getTerminator());
      architecture::fence_streamed_stores(builder);
    }
}

} // namespace falx::jit::cpu
