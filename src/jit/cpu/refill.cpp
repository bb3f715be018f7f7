// Before:  start; while (more) step; finish
// After:   for (;;)
//            if (!busy) { x = next++; if (x >= end) return; start }
//            up to 16 times, while (more) step
//            busy = more; if (!busy) finish
//
// The vectoriser does the rest: in each round, the lanes that are not busy take new work-items.
#include "jit/cpu/refill.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/cpu/stages.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// More would leave lanes idle for longer, and fewer would run `start` and `finish` more often.
constexpr unsigned iterations_in_a_round = 16;

/// The largest outermost loop that work-items leave at different times, or null.
Loop* longest_divergent_loop(const LoopInfo& loops, const spmd::divergence& shapes) {
  Loop* longest = nullptr;
  for (Loop* loop : loops)
    if (shapes.is_divergent(loop) && (!longest || loop->getNumBlocks() > longest->getNumBlocks()))
      longest = loop;
  return longest;
}

Value* end_of_row(IRBuilderBase& builder, Value* cursor) {
  return builder.CreatePtrAdd(cursor, builder.getInt64(8));
}

/// Moves what is the same for a whole row before `place`, where it stays uniform.
void hoist_shared_values(const spmd::control_flow& flow, Instruction& place) {
  const auto is_shared = [&](const Value* value) {
    if (const auto* given = dyn_cast<Argument>(value))
      return !is_contained({parameter::x, parameter::linear}, parameter_of(*given));
    const auto* step = dyn_cast<Instruction>(value);
    return !step || step->getParent() == place.getParent();
  };
  const auto can_move = [](const Instruction& step) {
    if (isa<AllocaInst>(step)) return true;
    if (!isa<LoadInst>(step)) return !isa<PHINode>(step) && isSafeToSpeculativelyExecute(&step);
    const auto* source = dyn_cast<Argument>(step.getOperand(0)->stripInBoundsConstantOffsets());
    return source && source->onlyReadsMemory();
  };
  for (const spmd::step& next : flow.steps())
    if (next.block)
      for (Instruction& step : make_early_inc_range(*next.block))
        if (can_move(step) && all_of(step.operand_values(), is_shared))
          step.moveBefore(place.getIterator());
}

/// Puts every value that outlives its block in a variable, so that any edge may be added.
SmallVector<AllocaInst*> demote_values(Function& item) {
  SmallVector<Instruction*> values;
  SmallVector<PHINode*> phis;
  for (BasicBlock& block : drop_begin(item))
    for (Instruction& value : block) {
      if (auto* phi = dyn_cast<PHINode>(&value)) phis.push_back(phi);
      if (value.isUsedOutsideOfBlock(&block) || any_of(value.users(), IsaPred<PHINode>))
        values.push_back(&value);
    }
  SmallVector<AllocaInst*> variables;
  for (Instruction* value : values) variables.push_back(DemoteRegToStack(*value));
  for (PHINode* phi : phis) variables.push_back(DemotePHIToStack(phi));
  erase(variables, nullptr);
  return variables;
}

} // namespace

bool may_refill(kernel& subject) {
  const auto needs_its_lane = [](const Instruction& step) {
    const std::optional<builtin> which = builtin_of(step);
    const auto* variable = dyn_cast<AllocaInst>(&step);
    return (which &&
            (effect_of(*which) != builtin_effect::pure || which == builtin::sub_group_lane)) ||
           (variable && !variable->isStaticAlloca());
  };
  if (is_checked(subject) || any_of(instructions(*subject.body), needs_its_lane)) return false;
  const spmd::divergence* shapes = divergence_of(subject, 0);
  return shapes && longest_divergent_loop(flow_of(subject).loops(), *shapes);
}

bool refill_in_long_loop(Function& item, const item_layout& layout) {
  const spmd::control_flow flow(item);
  if (!flow.regular()) return false;
  const spmd::divergence shapes(flow, layout.lanes, [&](const Value& value, const auto&) {
    const auto* given = dyn_cast<Argument>(&value);
    return given ? std::optional(shape_across_lanes(parameter_of(*given), layout)) : std::nullopt;
  });
  const Loop* loop = longest_divergent_loop(flow.loops(), shapes);
  if (!loop) return false;
  BasicBlock* const header = loop->getHeader();
  BasicBlock* const start = &item.getEntryBlock();
  SmallVector<ReturnInst*> returns;
  for (BasicBlock& block : item)
    if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator())) returns.push_back(exit);

  const auto block = [&](const char* name) {
    return BasicBlock::Create(item.getContext(), name, &item);
  };
  IRBuilder<> builder(BasicBlock::Create(item.getContext(), "row", &item, start));
  BranchInst* const begin = builder.CreateBr(start);
  hoist_shared_values(flow, *begin);
  BasicBlock* const entering = SplitEdge(loop->getLoopPreheader(), header);
  BasicBlock* const repeating = SplitEdge(loop->getLoopLatch(), header);

  // Each work-item's ids come from the cursor.
  Argument* const x = argument(item, parameter::x);
  Argument* const linear = argument(item, parameter::linear);
  x->removeAttr(Attribute::Range);
  BasicBlock* const fetch = block("fetch");
  BasicBlock* const done = block("done");
  builder.SetInsertPoint(fetch);
  Value* const cursor = argument(item, parameter::exchange);
  Value* const own =
      builder.CreateAtomicRMW(AtomicRMWInst::Add, cursor, builder.getInt64(1), Align(8),
                              AtomicOrdering::Monotonic, SyncScope::SingleThread);
  x->replaceAllUsesWith(own);
  auto* const row = cast<Instruction>(builder.CreateSub(linear, x));
  linear->replaceUsesWithIf(builder.CreateAdd(row, own),
                            [&](const Use& use) { return use.getUser() != row; });
  Value* const end = builder.CreateLoad(builder.getInt64Ty(), end_of_row(builder, cursor));
  builder.CreateCondBr(builder.CreateICmpULT(own, end), start, done);
  ReturnInst::Create(item.getContext(), done);
  begin->setSuccessor(0, fetch);
  SmallVector<AllocaInst*> variables = demote_values(item);

  builder.SetInsertPoint(begin);
  AllocaInst* const busy = variables.emplace_back(builder.CreateAlloca(builder.getInt1Ty()));
  AllocaInst* const left = variables.emplace_back(builder.CreateAlloca(builder.getInt32Ty()));
  builder.CreateStore(builder.getFalse(), busy);
  BasicBlock* const round = block("round");
  BasicBlock* const resume = block("resume");
  BasicBlock* const again = block("again");
  begin->setSuccessor(0, round);
  builder.SetInsertPoint(round);
  builder.CreateCondBr(builder.CreateLoad(builder.getInt1Ty(), busy), resume, fetch);
  BranchInst::Create(round, again);

  entering->getTerminator()->setSuccessor(0, resume);
  builder.SetInsertPoint(resume);
  builder.CreateStore(builder.getTrue(), busy);
  builder.CreateStore(builder.getInt32(iterations_in_a_round), left);
  builder.CreateBr(header);

  repeating->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(repeating);
  Value* const fewer =
      builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), left), builder.getInt32(1));
  builder.CreateStore(fewer, left);
  builder.CreateCondBr(builder.CreateIsNull(fewer), again, header);

  for (ReturnInst* exit : returns) {
    builder.SetInsertPoint(exit);
    builder.CreateStore(builder.getFalse(), busy);
    builder.CreateBr(again);
    exit->eraseFromParent();
  }
  DominatorTree dominators(item);
  PromoteMemToReg(variables, dominators);
  return true;
}

Value* make_row_cursor(IRBuilderBase& builder) {
  return builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), 2));
}

void start_row(IRBuilderBase& builder, Value* cursor, Value* begin, Value* end) {
  builder.CreateStore(begin, cursor);
  builder.CreateStore(end, end_of_row(builder, cursor));
}

} // namespace falx::jit::cpu
