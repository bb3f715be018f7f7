// Before:  if (%x < %w) s[%x] += s[%x + %w]
// After:   row_done = (the next vector's first %x) >= %w
//          if (%x < %w) s[%x] += s[%x + %w]
//
// Most steps of a tree reduction then visit one vector, not the whole group.
#include "jit/cpu/idle_vectors.hpp"

#include "jit/cpu/work_item.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

bool points_into(const Value* pointer, std::initializer_list<parameter> places) {
  const auto* base = dyn_cast<Argument>(getUnderlyingObject(pointer));
  return base && is_contained(places, parameter_of(*base));
}

bool is_same_along_row(const Value* value, unsigned depth = 0) {
  if (const auto* given = dyn_cast<Argument>(value))
    return !is_contained({parameter::state, parameter::x, parameter::linear, parameter::lane},
                         parameter_of(*given));
  const auto* step = dyn_cast<Instruction>(value);
  if (!step) return true;
  const bool pure = isa<LoadInst>(step)
                        ? points_into(step->getOperand(0),
                                      {parameter::launch, parameter::closure, parameter::shared_in})
                        : isa<BinaryOperator, CastInst, GetElementPtrInst>(step);
  return pure && depth < 6 &&
         all_of(
             step->operand_values(),
             [&](const Value* operand) { return is_same_along_row(operand, depth + 1); });
}

/// The id that `value` is, if it grows by one along a row.
Argument* as_position(Value* value) {
  if (isa<TruncInst>(value) && value->getType()->isIntegerTy(32))
    value = cast<TruncInst>(value)->getOperand(0);
  auto* given = dyn_cast<Argument>(value);
  return given && is_contained({parameter::x, parameter::linear}, parameter_of(*given)) ? given
                                                                                        : nullptr;
}

/// All work-items write the same to parameter::shared_out, so only one need do so.
bool does_work(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& instruction) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    return instruction.mayHaveSideEffects() &&
           !(store && points_into(store->getPointerOperand(), {parameter::shared_out}));
  });
}

} // namespace

bool detect_idle_vectors(Function& stage, const item_layout& layout) {
  BasicBlock* block = &stage.getEntryBlock();
  while (!does_work(block) && block->getSingleSuccessor() &&
         block->getSingleSuccessor()->getSinglePredecessor())
    block = block->getSingleSuccessor();
  auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  if (!layout.grouped || does_work(block) || !branch || branch->isUnconditional()) return false;
  auto* test = dyn_cast<ICmpInst>(branch->getCondition());
  if (!test) return false;

  const bool swapped = !as_position(test->getOperand(0));
  Argument* position = as_position(test->getOperand(swapped));
  Value* bound = test->getOperand(!swapped);
  if (!position || !is_same_along_row(bound)) return false;

  // What holds of all positions that are large enough.
  CmpInst::Predicate beyond = swapped ? test->getSwappedPredicate() : test->getPredicate();
  const bool holds = ICmpInst::isGT(beyond) || ICmpInst::isGE(beyond) || beyond == CmpInst::ICMP_NE;
  if (!holds) beyond = CmpInst::getInversePredicate(beyond);
  if (any_of(depth_first(branch->getSuccessor(holds ? 0 : 1)), does_work)) return false;

  IRBuilder<> builder(branch);
  Value* next = builder.CreateAdd(builder.CreateSub(position, argument(stage, parameter::lane)),
                                  builder.getInt64(layout.lanes));
  builder.CreateStore(builder.CreateICmp(beyond == CmpInst::ICMP_NE ? CmpInst::ICMP_UGT : beyond,
                                         builder.CreateTrunc(next, bound->getType()), bound),
                      builder.CreatePtrAdd(argument(stage, parameter::shared_out),
                                           builder.getInt64(row_done_offset)));
  return true;
}

} // namespace falx::jit::cpu
