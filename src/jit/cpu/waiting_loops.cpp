// One thread runs all of a group, so a work-item that waits must let the others run.
//
// Before:  while (lock.exchange(1)) {}
// After:   for (n = 1;; ++n) { if (n % 32 == 0) yield; if (!lock.exchange(1)) break; }
#include "jit/cpu/waiting_loops.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/cpu/layout.hpp"
#include "jit/cpu/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::cpu {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr const char* yield_mark = "falx.yield";
/// Most such loops end at once, and a yield costs a visit to every work-item of the group.
constexpr unsigned iterations_between_yields = 32;

bool may_hear_from_others(const Instruction& access) {
  if (isa<StoreInst>(access) || (!access.isAtomic() && !access.isVolatile())) return false;
  const auto* load = dyn_cast<LoadInst>(&access);
  return !load || !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
}

/// For each block, the branches that decide whether it runs.
using control_map = DenseMap<const BasicBlock*, SmallVector<const Instruction*, 2>>;

control_map find_control(const Function& function, const PostDominatorTree& tree) {
  control_map control;
  for (const BasicBlock& block : function)
    for (const BasicBlock* way : successors(&block))
      for (const DomTreeNode* node = tree[way]; node && node != tree[&block]->getIDom();
           node = node->getIDom())
        control[node->getBlock()].push_back(block.getTerminator());
  return control;
}

/// Follows a loop's exits back to all that they depend on within it.
bool exit_depends_on_others(const Loop& loop, const control_map& control, AAResults& aliases) {
  SetVector<const Instruction*> slice;
  SmallVector<const Instruction*> writes;
  bool has_fence = false;
  for (const BasicBlock* block : loop.blocks()) {
    if (loop.isLoopExiting(block)) slice.insert(block->getTerminator());
    for (const Instruction& each : *block) {
      has_fence |= isa<FenceInst>(each);
      if (isa<StoreInst, MemIntrinsic>(each)) writes.push_back(&each);
    }
  }
  const auto add = [&](const Value* value) {
    if (const auto* step = dyn_cast<Instruction>(value); step && loop.contains(step))
      slice.insert(step);
  };

  for (std::size_t next = 0; next < slice.size(); ++next) {
    const Instruction& step = *slice[next];
    if (may_hear_from_others(step)) return true;
    for_each(step.operand_values(), add);
    for_each(control.lookup(step.getParent()), add);
    if (const auto* phi = dyn_cast<PHINode>(&step))
      for (const BasicBlock* from : phi->blocks()) add(from->getTerminator());
    if (!isa<LoadInst, MemTransferInst>(step)) continue;

    const MemoryLocation read = isa<LoadInst>(step)
                                    ? MemoryLocation::get(&step)
                                    : MemoryLocation::getForSource(cast<MemTransferInst>(&step));
    // Code ported from CUDA polls plain variables between fences.
    if (has_fence && !isa<AllocaInst, Argument>(getUnderlyingObject(read.Ptr))) return true;
    for (const Instruction* write : writes)
      if (isModSet(aliases.getModRefInfo(write, read))) add(write);
  }
  return false;
}

const Value* without_bit_casts(const Value* value) {
  while (isa<BitCastInst, FreezeInst, IntToPtrInst, PtrToIntInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return value;
}

/// Proves that a loop goes round only if one compare-and-swap expected what had been seen at its
/// address, and failed. Some other work-item has then changed the value, and so made progress.
class race_proof {
public:
  race_proof(const Loop& loop, const AtomicCmpXchgInst& swap, const DominatorTree& dominators)
      : loop_(loop), swap_(swap), dominators_(dominators) {}

  bool holds() {
    SmallVector<BasicBlock*> latches;
    loop_.getLoopLatches(latches);
    return loop_.isLoopInvariant(swap_.getPointerOperand()) &&
           was_seen(swap_.getCompareOperand()) && all_of(latches, [&](const BasicBlock* latch) {
             return outcome_on_edge(latch, loop_.getHeader()) == false;
           });
  }

private:
  bool is_part_of_swap(const Value* value, unsigned index) const {
    const auto* part = dyn_cast<ExtractValueInst>(without_bit_casts(value));
    return part && part->getAggregateOperand() == &swap_ && part->getIndices()[0] == index;
  }

  /// Whether the swap has succeeded, as far as a condition with that value tells.
  std::optional<bool> outcome_if(const Value* condition, bool value) const {
    const Value* left = nullptr;
    const Value* right = nullptr;
    if (is_part_of_swap(condition, 1)) return value;
    if (match(condition, m_Not(m_Value(left)))) return outcome_if(left, !value);
    if (value ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      const std::optional<bool> first = outcome_if(left, value);
      return first ? first : outcome_if(right, value);
    }
    const auto* test = dyn_cast<CmpInst>(condition);
    if (!test) return std::nullopt;
    const bool equal = is_contained({CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ}, test->getPredicate());
    if (!equal && !is_contained({CmpInst::ICMP_NE, CmpInst::FCMP_UNE}, test->getPredicate()))
      return std::nullopt;
    for (const unsigned side : {0, 1})
      if (is_part_of_swap(test->getOperand(side), 0) &&
          without_bit_casts(test->getOperand(1 - side)) ==
              without_bit_casts(swap_.getCompareOperand()))
        return equal == value;
    return std::nullopt;
  }

  /// The same, from the branches that lead to an edge within one iteration.
  std::optional<bool> outcome_on_edge(const BasicBlock* from, const BasicBlock* to) const {
    for (const DomTreeNode* node = dominators_[from]; node && loop_.contains(node->getBlock());
         node = node->getIDom()) {
      const BasicBlock* block = node->getBlock();
      const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch || branch->isUnconditional() ||
          branch->getSuccessor(0) == branch->getSuccessor(1))
        continue;
      for (const unsigned way : {0, 1}) {
        const BasicBlock* target = branch->getSuccessor(way);
        if (block == from ? target != to : !dominators_.dominates({block, target}, from)) continue;
        if (const std::optional<bool> known = outcome_if(branch->getCondition(), way == 0))
          return known;
      }
    }
    return std::nullopt;
  }

  /// Whether, once the swap has failed, the value is one that has since been read at its address.
  bool was_seen(const Value* value) {
    value = without_bit_casts(value);
    if (is_part_of_swap(value, 0)) return true;
    if (const auto* load = dyn_cast<LoadInst>(value))
      return loop_.contains(load) && load->getPointerOperand() == swap_.getPointerOperand();
    if (const auto* choice = dyn_cast<SelectInst>(value))
      return (outcome_if(choice->getCondition(), true) == true ||
              was_seen(choice->getTrueValue())) &&
             (outcome_if(choice->getCondition(), false) == true ||
              was_seen(choice->getFalseValue()));
    const auto* phi = dyn_cast<PHINode>(value);
    return phi && loop_.contains(phi) && visited_.insert(phi).second &&
           all_of(phi->operands(), [&](const Use& incoming) {
             const BasicBlock* from = phi->getIncomingBlock(incoming);
             return !loop_.contains(from) || outcome_on_edge(from, phi->getParent()) == true ||
                    was_seen(incoming);
           });
  }

  const Loop& loop_;
  const AtomicCmpXchgInst& swap_;
  const DominatorTree& dominators_;
  SmallPtrSet<const PHINode*, 4> visited_;
};

bool cannot_hold_others_up(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& each : *block) {
      if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&each);
          swap && race_proof(loop, *swap, dominators).holds())
        return true;
      if (builtin_of(each) == builtin::barrier &&
          all_of(latches, [&](BasicBlock* latch) { return dominators.dominates(block, latch); }))
        return true;
    }
  return false;
}

} // namespace

SmallVector<Loop*> waiting_loops(kernel& subject) {
  Function& function = *subject.body;
  FunctionAnalysisManager& analyses = analyses_of(subject);
  SetVector<Loop*> candidates;
  for (const Instruction& each : instructions(function))
    if (may_hear_from_others(each))
      for (Loop* loop = loops_of(subject).getLoopFor(each.getParent()); loop;
           loop = loop->getParentLoop())
        candidates.insert(loop);
  if (candidates.empty()) return {};

  const control_map control =
      find_control(function, analyses.getResult<PostDominatorTreeAnalysis>(function));
  return to_vector(make_filter_range(candidates, [&](const Loop* loop) {
    return exit_depends_on_others(*loop, control, analyses.getResult<AAManager>(function)) &&
           !cannot_hold_others_up(*loop, dominators_of(subject));
  }));
}

bool is_yield(const Instruction& barrier) { return barrier.hasMetadata(yield_mark); }

void yield_in_waiting_loops(kernel& subject) {
  if (!item_layout(subject, subject.plan).grouped) return;
  SmallVector<Instruction*> tests;
  for (const Loop* loop : waiting_loops(subject)) {
    BasicBlock* header = loop->getHeader();
    IRBuilder<> builder(header, header->begin());
    PHINode* before = builder.CreatePHI(builder.getInt32Ty(), 2, "spins");
    builder.SetInsertPoint(header->getFirstInsertionPt());
    Value* count = builder.CreateAdd(before, builder.getInt32(1));
    for (BasicBlock* from : predecessors(header))
      before->addIncoming(loop->contains(from) ? count : builder.getInt32(0), from);
    tests.push_back(cast<Instruction>(
        builder.CreateIsNull(builder.CreateAnd(count, iterations_between_yields - 1))));
  }
  for (Instruction* test : tests) {
    IRBuilder<> builder(SplitBlockAndInsertIfThen(test, test->getNextNode(), false));
    call(builder, builtin::sub_group_barrier)
        ->setMetadata(yield_mark, MDNode::get(test->getContext(), {}));
  }
}

} // namespace falx::jit::cpu
