// Before:  %bits = call x86_fp80 @logl(x86_fp80 4294967296.0)
//          %next = fptrunc (fmul (fpext float %scale), x86_fp80 4294967296.0) to float
// After:   %bits is 22.18...
//          %next = fmul float %scale, 4294967296.0
#include "compiler/ir/long_double.hpp"

#include "compiler/ir/call_chain.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>
#include <cstring>

namespace falx::compiler {
namespace {

/// The plugin's own long double is the target's.
llvm::Value* folded_logarithm(llvm::Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!call || !call->getType()->isX86_FP80Ty() ||
      !llvm::is_contained({"logl", "llvm.log.f80"}, call->getCalledOperand()->getName()))
    return nullptr;
  const auto* argument = llvm::dyn_cast<llvm::ConstantFP>(call->getArgOperand(0));
  if (!argument) return nullptr;

  constexpr unsigned bits = 80;
  std::uint64_t words[2]{};
  long double value = 0;
  std::memcpy(&value, argument->getValue().bitcastToAPInt().getRawData(), bits / 8);
  value = std::log(value);
  std::memcpy(words, &value, bits / 8);
  return llvm::ConstantFP::get(call->getContext(), llvm::APFloat{llvm::APFloat::x87DoubleExtended(),
                                                                 llvm::APInt{bits, words}});
}

/// The factor is the count of an engine's values. Unless that is a power of two it has at most 32
/// bits, and the other side is 1 or a power of it, so that a double rounds as the host does.
llvm::Value* narrowed_product(llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  llvm::Value* narrow = nullptr;
  const llvm::APFloat* factor = nullptr;
  if (!match(&instruction, m_FPTrunc(m_FMul(m_FPExt(m_Value(narrow)), m_APFloat(factor)))) ||
      !instruction.getOperand(0)->getType()->isX86_FP80Ty() ||
      narrow->getType() != instruction.getType() ||
      !instruction.getFunction()->getName().contains("generate_canonical") ||
      !is_library_code(instruction))
    return nullptr;
  llvm::IRBuilder<> code{&instruction};
  for (llvm::Type* type : {narrow->getType(), code.getDoubleTy()}) {
    llvm::APFloat exact = *factor;
    bool loses = false;
    exact.convert(type->getFltSemantics(), llvm::APFloat::rmNearestTiesToEven, &loses);
    if (loses) continue;
    return code.CreateFPTrunc(
        code.CreateFMul(code.CreateFPExt(narrow, type), llvm::ConstantFP::get(type, exact)),
        narrow->getType());
  }
  return nullptr;
}

} // namespace

bool fold_long_doubles(llvm::Function& function) {
  bool any = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* value = folded_logarithm(instruction);
    if (!value) value = narrowed_product(instruction);
    if (!value) continue;
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
    any = true;
  }
  return any;
}

} // namespace falx::compiler
