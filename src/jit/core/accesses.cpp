#include "jit/core/accesses.hpp"

#include "jit/core/analyses.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

/// Without their origins.
llvm::SmallVector<access, 2> accesses_in(llvm::Instruction& step) {
  const auto at = [&](unsigned operand, const llvm::Value* value, bool reads, bool writes) {
    return access{&step,
                  step.getOperand(operand),
                  value ? value->getType() : nullptr,
                  reads,
                  writes,
                  value && llvm::isa<llvm::CallInst>(step)};
  };
  if (llvm::isa<llvm::LoadInst>(step)) return {at(0, &step, true, false)};
  if (llvm::isa<llvm::StoreInst>(step)) return {at(1, step.getOperand(0), false, true)};
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(step))
    return {at(0, step.getOperand(1), true, true)};
  const auto* site = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
  if (!site) return {};
  if (llvm::isa<llvm::MemSetInst>(site)) return {at(0, nullptr, false, true)};
  if (llvm::isa<llvm::MemTransferInst>(site))
    return {at(0, nullptr, false, true), at(1, nullptr, true, false)};
  if (site->getIntrinsicID() == llvm::Intrinsic::masked_load) return {at(0, &step, true, false)};
  if (site->getIntrinsicID() == llvm::Intrinsic::masked_store)
    return {at(1, step.getOperand(0), false, true)};
  return {};
}

/// Carries the constant strides of the divergence on through products with uniform values.
class item_strides {
public:
  item_strides(const spmd::divergence& shapes, llvm::ScalarEvolution& evolution)
      : shapes_(shapes), evolution_(evolution),
        word_(llvm::Type::getInt64Ty(evolution.getContext())) {}

  const llvm::SCEV* of(const llvm::Use& use, unsigned depth = 0) {
    constexpr unsigned deepest = 12;
    if (const spmd::shape shape = shapes_.at(use); shape.kind == spmd::shape::form::linear)
      return evolution_.getConstant(word_, shape.stride, true);
    const auto* step = llvm::dyn_cast<llvm::Instruction>(use.get());
    if (!step || depth == deepest || shapes_.has_parted(use)) return nullptr;
    const auto operand = [&](unsigned index) { return of(step->getOperandUse(index), depth + 1); };
    switch (step->getOpcode()) {
    case llvm::Instruction::Or:
      if (!llvm::cast<llvm::PossiblyDisjointInst>(step)->isDisjoint()) return nullptr;
      [[fallthrough]];
    case llvm::Instruction::Add: return sum(operand(0), operand(1));
    case llvm::Instruction::Sub: return sum(operand(0), times(operand(1), number(-1)));
    case llvm::Instruction::Mul:
      for (const unsigned side : {0, 1})
        if (shapes_.at(step->getOperandUse(side)).is_uniform())
          return times(operand(1 - side), evolution_.getSCEV(step->getOperand(side)));
      return nullptr;
    case llvm::Instruction::Shl: {
      const auto* shift = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
      if (!shift || shift->getValue().uge(63)) return nullptr;
      return times(operand(0), number(std::int64_t{1} << shift->getZExtValue()));
    }
    case llvm::Instruction::SExt:
    case llvm::Instruction::ZExt:
    case llvm::Instruction::Trunc: return operand(0);
    case llvm::Instruction::GetElementPtr: {
      const llvm::SCEV* total = operand(0);
      unsigned index = 1;
      for (auto at = llvm::gep_type_begin(step); at != llvm::gep_type_end(step); ++at, ++index)
        if (at.isSequential())
          total = sum(total, times(operand(index),
                                   number(at.getSequentialElementStride(step->getDataLayout()))));
      return total;
    }
    default: return nullptr;
    }
  }

private:
  const llvm::SCEV* number(std::int64_t value) {
    return evolution_.getConstant(word_, value, true);
  }
  const llvm::SCEV* sum(const llvm::SCEV* left, const llvm::SCEV* right) {
    return left && right ? evolution_.getAddExpr(left, right) : nullptr;
  }
  const llvm::SCEV* times(const llvm::SCEV* stride, const llvm::SCEV* factor) {
    if (!stride) return nullptr;
    return evolution_.getMulExpr(stride, evolution_.getTruncateOrSignExtend(factor, word_));
  }

  const spmd::divergence& shapes_;
  llvm::ScalarEvolution& evolution_;
  llvm::Type* word_;
};

} // namespace

llvm::Use& access::operand() const {
  const bool is_second = llvm::isa<llvm::MemTransferInst>(instruction)
                             ? reads
                             : writes && (is_masked || llvm::isa<llvm::StoreInst>(instruction));
  return instruction->getOperandUse(is_second ? 1 : 0);
}

bool access::may_be_in(std::initializer_list<origin::place> places) const {
  return llvm::any_of(origins, [&](origin from) { return llvm::is_contained(places, from.where); });
}

bool access::is_in(std::initializer_list<origin::place> places) const {
  return llvm::all_of(origins, [&](origin from) { return llvm::is_contained(places, from.where); });
}

accesses::accesses(kernel& subject, llvm::Function& function)
    : subject_(subject), function_(function) {
  for (llvm::Instruction& step : llvm::instructions(function)) {
    llvm::SmallVector<access, 2> found = accesses_in(step);
    if (!found.empty()) places_.try_emplace(&step, all_.size(), found.size());
    for (access& each : found) {
      each.origins = origins_of(each.pointer, function);
      all_.push_back(std::move(each));
    }
  }
}

llvm::ArrayRef<access> accesses::of(const llvm::Instruction& step) const {
  const auto [first, count] = places_.lookup(&step);
  return all().slice(first, count);
}

const llvm::SCEV* accesses::item_stride(const access& which, unsigned axis) const {
  const spmd::divergence* shapes = divergence_of(subject_, axis, &function_);
  if (!shapes) return nullptr;
  return item_strides(*shapes, evolution_of(subject_, &function_)).of(which.operand());
}

const llvm::SCEV* accesses::iteration_stride(const access& which, const llvm::Loop& loop) const {
  llvm::ScalarEvolution& evolution = evolution_of(subject_, &function_);
  const llvm::SCEV* address = evolution.getSCEV(which.pointer);
  while (!evolution.isLoopInvariant(address, &loop)) {
    const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(address);
    if (!series) return nullptr;
    const llvm::SCEV* step = series->getStepRecurrence(evolution);
    if (!evolution.isLoopInvariant(step, &loop)) return nullptr;
    if (series->getLoop() == &loop) return step;
    address = series->getStart();
  }
  return evolution.getZero(llvm::Type::getInt64Ty(function_.getContext()));
}

} // namespace falx::jit
