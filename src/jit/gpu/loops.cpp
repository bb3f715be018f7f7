// A short loop that waits for global memory in each iteration, with no way to know its trip count:
//
// Before:  for (i = first; i < end; i += step) sum += a[i];
// After:   the same, marked to be unrolled as the plan says, so that several loads are in flight
//
// A loop with a small, known trip count is unrolled wholly if it is short, or if it indexes a
// private array, which can then live in registers. Nests unroll from the inside out.
//
// Before:  %next = add %i, 1          After:  %next = add %i, 1
//          br (%i < 99 && %goes_on)           br (%next < 100 && %goes_on)
//
// LLVM makes the first form of the second, and undoes that only for a loop's sole test. It keeps
// both values live, which costs a move in each iteration.
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/loop_hints.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <bit>

namespace falx::jit::gpu {
namespace {

bool reads_global_memory(const accesses& memory, const llvm::Instruction& instruction) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (!load || !load->isSimple()) return false;
  const origin::place where = memory.of(*load).front().origins.front().where;
  return where == origin::place::captured || where == origin::place::unknown;
}

bool indexes_private_array(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block)
      if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
          pointer && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer)) &&
          evolution.hasComputableLoopEvolution(evolution.getSCEV(pointer), &loop))
        return true;
  return false;
}

bool is_collective(const llvm::Instruction& instruction) {
  return builtin_of(instruction) && instruction.mayHaveSideEffects();
}

bool is_open_to_unrolling(const llvm::Loop& loop) {
  return loop.isInnermost() && llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified;
}

std::size_t size_of(const llvm::Loop& loop) {
  std::size_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) size += block->sizeWithoutDebug();
  return size;
}

bool works_alone(const llvm::Loop& loop) {
  return llvm::none_of(loop.blocks(), [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, is_collective);
  });
}

bool waits_for_memory(kernel& subject, const llvm::Loop& loop) {
  return loop.getNumBlocks() == 1 && size_of(loop) <= subject.model.gpu->longest_waiting_loop &&
         llvm::any_of(*loop.getHeader(), [&](const llvm::Instruction& step) {
           return reads_global_memory(accesses_of(subject), step);
         });
}

/// 0 leaves it to LLVM.
unsigned unroll_count(kernel& subject, const llvm::Loop& loop) {
  const gpu_model& model = *subject.model.gpu;
  if (!is_open_to_unrolling(loop) || !works_alone(loop)) return 0;
  unsigned count = subject.plan.unrolling;
  const unsigned trips = evolution_of(subject).getSmallConstantTripCount(&loop);
  if (count == 0) {
    // A long loop repays more, since its remainder costs little.
    const bool is_long = model.unrolling > 1 && trips > model.most_unrolled_trips &&
                         size_of(loop) <= model.longest_waiting_loop;
    if (is_long)
      return std::bit_floor(std::clamp<unsigned>(model.long_loop_body / size_of(loop),
                                                 model.unrolling, 4 * model.unrolling));
    return waits_for_memory(subject, loop) ? model.unrolling : 0;
  }
  if (trips != 0 && trips < 2 * count && count != 1) count = trips;
  while (count > 1 && count * size_of(loop) > model.longest_unrolled_loop) count /= 2;
  return count;
}

bool is_small(kernel& subject, const llvm::Loop& loop, unsigned trips) {
  const gpu_model& model = *subject.model.gpu;
  if (trips < 2 || trips > model.most_unrolled_trips || !is_open_to_unrolling(loop)) return false;
  const std::size_t size = trips * size_of(loop);
  return (size <= model.longest_short_loop && model.unrolling > 1 && subject.plan.unrolling != 1) ||
         (size <= model.longest_unrolled_loop &&
          indexes_private_array(loop, evolution_of(subject)));
}

void test_stepped_counters(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  using namespace llvm::PatternMatch;
  llvm::BasicBlock* latch = loop.getLoopLatch();
  if (!latch) return;
  for (llvm::Instruction& test : *latch) {
    llvm::Value* counter = nullptr;
    const llvm::APInt* bound = nullptr;
    if (!match(&test, m_SpecificICmp(llvm::CmpInst::ICMP_ULT, m_Value(counter), m_APInt(bound))))
      continue;
    auto* phi = llvm::dyn_cast<llvm::PHINode>(counter);
    if (!phi || phi->getParent() != loop.getHeader() || !phi->hasNUses(2)) continue;
    auto* next = llvm::dyn_cast<llvm::Instruction>(phi->getIncomingValueForBlock(latch));
    if (!next || next->getParent() != latch || !next->comesBefore(&test) ||
        !match(next, m_Add(m_Specific(phi), m_One())) || bound->isMaxValue() ||
        evolution.getUnsignedRangeMax(evolution.getSCEV(phi)).isMaxValue())
      continue;
    next->dropPoisonGeneratingFlags();
    test.dropPoisonGeneratingFlags();
    // The freeze hides the counter from strength reduction, which would bring the move back.
    auto* hidden = new llvm::FreezeInst(next, "", std::next(next->getIterator()));
    next->replaceUsesWithIf(hidden, [&](const llvm::Use& use) { return use.getUser() != hidden; });
    test.setOperand(0, hidden);
    test.setOperand(1, llvm::ConstantInt::get(next->getType(), *bound + 1));
  }
}

} // namespace

bool has_loop_to_unroll(kernel& subject) {
  return subject.model.gpu->unrolling > 1 &&
         llvm::any_of(loops_of(subject).getLoopsInPreorder(), [&](const llvm::Loop* loop) {
           return is_open_to_unrolling(*loop) && works_alone(*loop);
         });
}

void unroll_small_loops(kernel& subject) {
  constexpr int deepest_nest = 4;
  for (int round = 0; round < deepest_nest; ++round) {
    std::size_t size = subject.body->getInstructionCount();
    bool found = false;
    for (llvm::Loop* loop : loops_of(subject).getLoopsInPreorder()) {
      const unsigned trips = evolution_of(subject).getSmallConstantTripCount(loop);
      if (!is_small(subject, *loop, trips)) continue;
      size += trips * size_of(*loop);
      if (size > subject.model.gpu->longest_unrolled_kernel) continue;
      loop->setLoopID(unroll_hint(subject.module.getContext(), trips));
      found = true;
    }
    if (!found) return;
    run(subject, "function(loop(loop-unroll-full),instsimplify,simplifycfg,sroa<modify-cfg>,"
                 "early-cse,instcombine<no-verify-fixpoint>),apply-closure-facts");
  }
}

void mark_loops_to_unroll(kernel& subject) {
  for (llvm::Loop* loop : loops_of(subject).getLoopsInPreorder())
    if (const unsigned count = unroll_count(subject, *loop))
      loop->setLoopID(unroll_hint(subject.module.getContext(), count));
}

void test_counters_after_their_step(kernel& subject) {
  for (llvm::Loop* loop : loops_of(subject).getLoopsInPreorder())
    test_stepped_counters(*loop, evolution_of(subject));
}

} // namespace falx::jit::gpu
