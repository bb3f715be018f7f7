// With `for (k = 0; k < n; ++k) ... a[i * n + k]`, floats, and n at 8 in the closure, the bytes are
//
//   4 * closure[8:8] * global_id0 + 4 * below(closure[8:8]) + 0..3
//
// Sums and products are right but for multiples of 2^bits, so a number is only cut down to its
// type where the code extends, divides or compares it. Conditions are ignored.
#include "jit/core/accesses.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/visits.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

class offset_finder {
public:
  using form = offsets::form;
  using found = std::optional<offsets>;

  offset_finder(llvm::ScalarEvolution& evolution, const llvm::Function& body)
      : evolution_(evolution), body_(body) {}

  static offsets between(std::int64_t low, std::int64_t high) { return {form::between, low, high}; }

  static found apply(form kind, llvm::ArrayRef<found> operands, std::int64_t bits = 0) {
    offsets result{kind, bits};
    for (const found& each : operands) {
      if (!each) return std::nullopt;
      result.operands.push_back(*each);
    }
    return result;
  }

  found of(const llvm::SCEV* value) {
    if (llvm::isa<llvm::SCEVCouldNotCompute>(value) || bits_of(value) > 64) return std::nullopt;
    if (value->getExpressionSize() <= largest_expression)
      if (found exact = by_structure(value)) return exact;
    const llvm::ConstantRange range = evolution_.getSignedRange(value);
    if (range.isSizeLargerThan(widest_useful_range)) return std::nullopt;
    return between(range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue());
  }

  found as(form sign, const llvm::SCEV* value) {
    found whole = of(value);
    if (!whole || (whole->kind == form::between && whole->first >= 0)) return whole;
    return apply(sign, whole, bits_of(value));
  }

private:
  static constexpr unsigned largest_expression = 200;
  static constexpr std::uint64_t widest_useful_range = 1U << 31;

  unsigned bits_of(const llvm::SCEV* value) const {
    return evolution_.getTypeSizeInBits(value->getType());
  }

  found by_structure(const llvm::SCEV* value) {
    const auto of_operands = [&](form kind, std::optional<form> sign = std::nullopt) {
      llvm::SmallVector<found, 4> operands;
      for (const llvm::SCEV* each : value->operands())
        operands.push_back(sign ? as(*sign, each) : of(each));
      return apply(kind, operands);
    };
    switch (value->getSCEVType()) {
    case llvm::scAddExpr: return of_operands(form::sum);
    case llvm::scMulExpr: return of_operands(form::product);
    case llvm::scUDivExpr: return of_operands(form::quotient, form::as_unsigned);
    case llvm::scSMinExpr: return of_operands(form::least, form::as_signed);
    case llvm::scSMaxExpr: return of_operands(form::greatest, form::as_signed);
    case llvm::scSequentialUMinExpr:
    case llvm::scUMinExpr: return of_operands(form::least, form::as_unsigned);
    case llvm::scUMaxExpr: return of_operands(form::greatest, form::as_unsigned);
    case llvm::scTruncate: return of(value->operands()[0]);
    case llvm::scSignExtend: return as(form::as_signed, value->operands()[0]);
    case llvm::scZeroExtend: return as(form::as_unsigned, value->operands()[0]);
    case llvm::scAddRecExpr: return of_series(*llvm::cast<llvm::SCEVAddRecExpr>(value));
    case llvm::scUnknown: return of_leaf(*llvm::cast<llvm::SCEVUnknown>(value)->getValue());
    default: return std::nullopt;
    }
  }

  found of_series(const llvm::SCEVAddRecExpr& series) {
    if (!series.isAffine()) return std::nullopt;
    const found repeats =
        as(form::as_unsigned, evolution_.getSymbolicMaxBackedgeTakenCount(series.getLoop()));
    const found iteration = apply(form::below, apply(form::sum, {repeats, between(1, 1)}));
    return apply(form::sum, {of(series.getStart()),
                             apply(form::product, {of(series.getOperand(1)), iteration})});
  }

  found of_leaf(const llvm::Value& value) const {
    if (!value.getType()->isIntegerTy()) return std::nullopt;
    if (const auto offset = closure_offset(value, body_)) {
      const std::uint64_t bytes = body_.getDataLayout().getTypeStoreSize(value.getType());
      return offsets{form::field, *offset, static_cast<std::int64_t>(bytes)};
    }
    if (is_visit(value)) return offsets{form::global_id, 0};
    const std::optional<builtin> which = builtin_of(value);
    const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
    if (!which || site->arg_size() != 1 || !llvm::isa<llvm::ConstantInt>(site->getArgOperand(0)))
      return std::nullopt;
    const auto on_axis = [&](form kind) { return offsets{kind, axis_of(*site)}; };
    switch (*which) {
    case builtin::global_size: return on_axis(form::global_size);
    case builtin::local_size: return on_axis(form::local_size);
    case builtin::group_count: return on_axis(form::group_count);
    case builtin::global_id: return on_axis(form::global_id);
    case builtin::local_id: return on_axis(form::local_id);
    case builtin::group_id: return on_axis(form::group_id);
    default: return std::nullopt;
    }
  }

  llvm::ScalarEvolution& evolution_;
  const llvm::Function& body_;
};

} // namespace

std::optional<offsets> accesses::bounds(const access& which) const {
  llvm::ScalarEvolution& evolution = evolution_of(subject_, &function_);
  const llvm::SCEV* address = evolution.getSCEV(which.pointer);
  const auto* base = llvm::dyn_cast<llvm::SCEVUnknown>(evolution.getPointerBase(address));
  // A base that is a choice among pointers lies at an unknown distance from their origin.
  if (!base || llvm::getUnderlyingObject(base->getValue()) != base->getValue() ||
      llvm::isa<llvm::PHINode, llvm::SelectInst>(base->getValue()) ||
      which.may_be_in({origin::place::unknown}))
    return std::nullopt;

  offset_finder finder(evolution, function_);
  offset_finder::found within;
  if (which.type) {
    const std::uint64_t bytes = function_.getDataLayout().getTypeStoreSize(which.type);
    within = offset_finder::between(0, static_cast<std::int64_t>(bytes) - 1);
  } else {
    llvm::Value* length = llvm::cast<llvm::MemIntrinsic>(which.instruction)->getLength();
    within = offset_finder::apply(offsets::form::below,
                                  finder.as(offsets::form::as_unsigned, evolution.getSCEV(length)));
  }
  return offset_finder::apply(offsets::form::sum,
                              {finder.of(evolution.removePointerBase(address)), within});
}

} // namespace falx::jit
