// Every shuffle arrives with the lane that it reads from. PTX has forms that need no such operand,
// and one instruction for a whole butterfly of integers.
//
// Before:  %y = call i32 @__falx_shuffle_32(%x, %lane ^ 4)
//          the five steps x += shuffle(x, %lane ^ step), then shuffle(x, 0)
// After:   %y = call i32 @llvm.nvvm.shfl.sync.bfly.i32(-1, %x, 4, 31)
//          call i32 @llvm.nvvm.redux.sync.add(%x, -1)
#include "jit/core/builtins.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit::ptx {
namespace {

/// The value in one lane, if the lane's number alone decides it.
llvm::Constant* value_in_lane(llvm::Value* value, unsigned lane, unsigned depth = 8) {
  auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  if (!step) return llvm::dyn_cast<llvm::Constant>(value);
  if (builtin_of(*step) == builtin::sub_group_lane)
    return llvm::ConstantInt::get(step->getType(), lane);
  if (depth == 0 || llvm::isa<llvm::PHINode>(step) || step->mayReadOrWriteMemory()) return nullptr;
  llvm::SmallVector<llvm::Constant*, 3> operands;
  for (llvm::Value* operand : step->operand_values())
    if (!operands.emplace_back(value_in_lane(operand, lane, depth - 1))) return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

struct shuffle_form {
  llvm::Intrinsic::ID instruction;
  unsigned distance;
};

std::optional<shuffle_form> form_of(const llvm::CallInst& site, unsigned lanes) {
  llvm::SmallVector<unsigned, warp_size> sources(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const auto* source =
        llvm::dyn_cast_or_null<llvm::ConstantInt>(value_in_lane(site.getArgOperand(1), lane));
    if (!source) return std::nullopt;
    sources[lane] = source->getZExtValue() % lanes;
  }
  const auto follows = [&](const auto& rule) {
    return llvm::all_of(llvm::seq(lanes), [&](unsigned at) { return sources[at] == rule(at); });
  };
  const unsigned ahead = sources.front();
  const unsigned behind = lanes - 1 - sources.back();
  if (follows([&](unsigned at) { return at ^ ahead; }))
    return {{llvm::Intrinsic::nvvm_shfl_sync_bfly_i32, ahead}};
  if (follows([&](unsigned at) { return at + ahead < lanes ? at + ahead : at; }))
    return {{llvm::Intrinsic::nvvm_shfl_sync_down_i32, ahead}};
  if (follows([&](unsigned at) { return at >= behind ? at - behind : at; }))
    return {{llvm::Intrinsic::nvvm_shfl_sync_up_i32, behind}};
  return std::nullopt;
}

llvm::Value* without_bit_cast(llvm::Value* value) {
  auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value);
  return cast ? cast->getOperand(0) : value;
}

llvm::CallInst* as_shuffle(llvm::Value* value) {
  const auto which = builtin_of(*value);
  const bool shuffles = which == builtin::shuffle_32 || which == builtin::shuffle_64;
  return shuffles ? llvm::dyn_cast<llvm::CallInst>(value) : nullptr;
}

/// What each lane has put in, if `result` combines all of those in steps of one commutative
/// operation. Every lane then holds the same bits.
llvm::Value* butterfly_input(llvm::Value* result, unsigned lanes) {
  auto* last = llvm::dyn_cast<llvm::Instruction>(result);
  unsigned distances = 0;
  while (distances != lanes - 1) {
    auto* step = llvm::dyn_cast<llvm::Instruction>(result);
    if (!step || !step->isCommutative() || !step->isSameOperationAs(last) ||
        step->getParent() != last->getParent())
      return nullptr;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(step);
        call && (call->arg_size() != 2 || call->getCalledOperand() != last->getOperand(2)))
      return nullptr;
    const unsigned side =
        as_shuffle(without_bit_cast(step->getOperand(1))) &&
        without_bit_cast(as_shuffle(without_bit_cast(step->getOperand(1)))->getArgOperand(0)) ==
            step->getOperand(0);
    const llvm::CallInst* site = as_shuffle(without_bit_cast(step->getOperand(side)));
    result = step->getOperand(1 - side);
    if (!site || site->getParent() != last->getParent() ||
        without_bit_cast(site->getArgOperand(0)) != result)
      return nullptr;
    const auto form = form_of(*site, lanes);
    if (!form || form->instruction != llvm::Intrinsic::nvvm_shfl_sync_bfly_i32 ||
        !llvm::isPowerOf2_32(form->distance) || (distances & form->distance) != 0)
      return nullptr;
    distances |= form->distance;
  }
  return result;
}

llvm::Intrinsic::ID reduction_for(const llvm::Instruction& step) {
  namespace id = llvm::Intrinsic;
  if (!step.getType()->isIntegerTy(32)) return id::not_intrinsic;
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
  switch (call ? call->getIntrinsicID() : id::not_intrinsic) {
  case id::smin: return id::nvvm_redux_sync_min;
  case id::smax: return id::nvvm_redux_sync_max;
  case id::umin: return id::nvvm_redux_sync_umin;
  case id::umax: return id::nvvm_redux_sync_umax;
  default: break;
  }
  switch (step.getOpcode()) {
  case llvm::Instruction::Add: return id::nvvm_redux_sync_add;
  case llvm::Instruction::And: return id::nvvm_redux_sync_and;
  case llvm::Instruction::Or: return id::nvvm_redux_sync_or;
  case llvm::Instruction::Xor: return id::nvvm_redux_sync_xor;
  default: return id::not_intrinsic;
  }
}

void erase_with_operands(llvm::Instruction& dead) {
  const llvm::SmallVector<llvm::WeakVH, 3> operands(dead.operand_values());
  dead.eraseFromParent();
  for (const llvm::WeakVH& each : operands)
    if (auto* step = llvm::dyn_cast_or_null<llvm::Instruction>(each);
        step && step->use_empty() && (as_shuffle(step) || llvm::isInstructionTriviallyDead(step)))
      erase_with_operands(*step);
}

llvm::Value* shuffle_directly(llvm::CallInst& site, const shuffle_form& form, unsigned lanes) {
  llvm::IRBuilder<> code(&site);
  const bool is_up = form.instruction == llvm::Intrinsic::nvvm_shfl_sync_up_i32;
  const unsigned count = site.getType()->getIntegerBitWidth() / 32;
  llvm::Value* words = code.CreateBitCast(site.getArgOperand(0),
                                          llvm::FixedVectorType::get(code.getInt32Ty(), count));
  for (std::uint64_t index = 0; index < count; ++index)
    words = code.CreateInsertElement(
        words,
        code.CreateIntrinsic(form.instruction,
                             {own_lanes(code, lanes), code.CreateExtractElement(words, index),
                              code.getInt32(form.distance),
                              code.getInt32(shuffle_bounds(lanes, is_up))}),
        index);
  return code.CreateBitCast(words, site.getType());
}

} // namespace

void match_shuffles(kernel& subject, unsigned sm) {
  const unsigned lanes = subject.traits.sub_group_size;
  const auto rewrite = [&](const auto& replacement_of) {
    std::vector<llvm::WeakVH> steps;
    for (llvm::Instruction& step : llvm::instructions(*subject.body)) steps.emplace_back(&step);
    for (const llvm::WeakVH& each : steps)
      if (auto* step = llvm::cast_or_null<llvm::Instruction>(each))
        if (llvm::Value* better = replacement_of(*step)) {
          step->replaceAllUsesWith(better);
          erase_with_operands(*step);
        }
  };
  if (calls_to(*subject.body, builtin::sub_group_lane).empty()) return;
  rewrite([&](llvm::Instruction& step) -> llvm::Value* {
    const bool changes_nothing =
        as_shuffle(&step) && butterfly_input(without_bit_cast(step.getOperand(0)), lanes);
    return changes_nothing ? step.getOperand(0) : nullptr;
  });
  rewrite([&](llvm::Instruction& step) -> llvm::Value* {
    const llvm::Intrinsic::ID reduction = reduction_for(step);
    // The parts of a warp would take turns at it.
    llvm::Value* input =
        sm >= 80 && lanes == warp_size && reduction ? butterfly_input(&step, lanes) : nullptr;
    llvm::IRBuilder<> code(&step);
    return input ? code.CreateIntrinsic(reduction, {input, own_lanes(code, lanes)}) : nullptr;
  });
  rewrite([&](llvm::Instruction& step) -> llvm::Value* {
    llvm::CallInst* site = as_shuffle(&step);
    const auto form = site ? form_of(*site, lanes) : std::nullopt;
    return form ? shuffle_directly(*site, *form, lanes) : nullptr;
  });
}

} // namespace falx::jit::ptx
