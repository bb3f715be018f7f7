// A short loop that waits for global memory in each iteration, with no way to know its trip count:
//
// Before:  for (i = first; i < end; i += step) sum += a[i];
// After:   the same, marked to be unrolled four times, so that four loads are in flight
//
// A loop with a small, known trip count that indexes a private array is marked to be unrolled
// wholly, however long its body. The array can then live in registers.
//
// Before:  %next = add %i, 1          After:  %next = add %i, 1
//          br (%i < 99 && %goes_on)           br (%next < 100 && %goes_on)
//
// LLVM makes the first form of the second, and undoes that only for a loop's sole test. It keeps
// both values live, which costs a move in each iteration.
#include "jit/core/builtins.hpp"
#include "jit/core/loop_facts.hpp"
#include "jit/core/loop_hints.hpp"
#include "jit/core/origins.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::jit::ptx {
namespace {

constexpr unsigned unroll_count = 4;
constexpr unsigned longest_body = 60;
constexpr unsigned most_unrolled_trips = 32;
constexpr unsigned longest_unrolled_loop = 2000;

bool reads_global_memory(const llvm::Instruction& instruction) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (!load || !load->isSimple()) return false;
  const origin::place where = origins_of(load->getPointerOperand(), *load->getFunction())[0].where;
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

void for_each_loop(kernel& subject,
                   llvm::function_ref<void(llvm::Loop&, llvm::ScalarEvolution&)> visit) {
  loop_facts known(*subject.body);
  for (llvm::Loop* loop : known.loops.getLoopsInPreorder()) visit(*loop, known.values.evolution);
}

void mark_to_unroll(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  if (!loop.isInnermost() || llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified) return;
  const llvm::BasicBlock& head = *loop.getHeader();
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  std::size_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) size += block->size();
  if (trips == 0 && loop.getNumBlocks() == 1 && size <= longest_body &&
      llvm::any_of(head, reads_global_memory) && llvm::none_of(head, is_collective))
    loop.setLoopID(unroll_hint(head.getContext(), unroll_count));
  else if (trips > 1 && trips <= most_unrolled_trips && trips * size <= longest_unrolled_loop &&
           indexes_private_array(loop, evolution))
    loop.setLoopID(unroll_hint(head.getContext(), trips));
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

void mark_loops_to_unroll(kernel& subject) { for_each_loop(subject, mark_to_unroll); }

void test_counters_after_their_step(kernel& subject) {
  for_each_loop(subject, test_stepped_counters);
}

} // namespace falx::jit::ptx
