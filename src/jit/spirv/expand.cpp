// Before:  %m = call i32 @llvm.smax.i32(i32 %a, i32 %b)
//          %p = getelementptr [4 x float], ptr %base, i64 %i
//          %w = zext i1 %c to i32
// After:   %m = select (icmp sgt %a, %b), %a, %b
//          %p = getelementptr i8, ptr %base, i64 (mul %i, 16)
//          %w = select i1 %c, i32 1, i32 0
#include "jit/spirv/intrinsics.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

namespace falx::jit::spirv {
namespace {

using opcode = llvm::Instruction;

/// The native width in which an operation on `type` must be done instead, or 0.
unsigned wider_width(const llvm::Type* type) {
  const unsigned bits = type->isIntegerTy() ? type->getIntegerBitWidth() : 64;
  if (bits == 1) return 32;
  return bits < 64 && !is_native_width(bits) ? 64 : 0;
}

llvm::Value* widen(builder& code, llvm::Value* value, bool is_signed) {
  return code.CreateIntCast(value, code.getIntNTy(wider_width(value->getType())), is_signed);
}

llvm::Value* expand_arithmetic(builder& code, llvm::BinaryOperator& operation) {
  if (wider_width(operation.getType()) == 0 || operation.isBitwiseLogicOp()) return nullptr;
  const auto which = operation.getOpcode();
  const bool is_signed = which == opcode::SDiv || which == opcode::SRem || which == opcode::AShr;
  llvm::Value* left = widen(code, operation.getOperand(0), is_signed);
  llvm::Value* right = widen(code, operation.getOperand(1), is_signed);
  return code.CreateTrunc(code.CreateBinOp(which, left, right), operation.getType());
}

llvm::Value* expand_comparison(builder& code, llvm::ICmpInst& comparison) {
  const auto converted = [&](auto convert) {
    llvm::Value* left = convert(comparison.getOperand(0));
    return code.CreateICmp(comparison.getPredicate(), left, convert(comparison.getOperand(1)));
  };
  llvm::Type* type = comparison.getOperand(0)->getType();
  if (type->isPointerTy())
    return converted(
        [&](llvm::Value* side) { return code.CreatePtrToInt(side, code.getInt64Ty()); });
  if (wider_width(type) == 0) return nullptr;
  return converted([&](llvm::Value* side) { return widen(code, side, comparison.isSigned()); });
}

llvm::Value* expand_cast(builder& code, llvm::CastInst& cast) {
  llvm::Value* source = cast.getOperand(0);
  llvm::Type* from = source->getType();
  llvm::Type* to = cast.getType();
  llvm::Type* word = code.getInt64Ty();
  if (from->isVectorTy()) return nullptr;
  switch (const auto which = cast.getOpcode()) {
  case opcode::ZExt:
  case opcode::SExt:
    if (!from->isIntegerTy(1)) return nullptr;
    return code.CreateSelect(source,
                             llvm::ConstantInt::getSigned(to, which == opcode::SExt ? -1 : 1),
                             llvm::Constant::getNullValue(to));
  case opcode::Trunc:
    return to->isIntegerTy(1) ? code.CreateIsNotNull(code.CreateAnd(source, 1)) : nullptr;
  case opcode::UIToFP:
  case opcode::SIToFP:
    return wider_width(from)
               ? code.CreateCast(which, widen(code, source, which == opcode::SIToFP), to)
               : nullptr;
  case opcode::FPToUI:
  case opcode::FPToSI:
    return wider_width(to) ? code.CreateTrunc(code.CreateCast(which, source, word), to) : nullptr;
  case opcode::IntToPtr:
    return from != word ? code.CreateIntToPtr(code.CreateZExtOrTrunc(source, word), to) : nullptr;
  case opcode::PtrToInt:
    if (to == word) return nullptr;
    [[fallthrough]];
  case opcode::PtrToAddr: return code.CreateZExtOrTrunc(code.CreatePtrToInt(source, word), to);
  default: return nullptr;
  }
}

llvm::Value* expand_indexing(builder& code, llvm::GetElementPtrInst& indexing) {
  if (indexing.getType()->isVectorTy()) return nullptr;
  if (indexing.getSourceElementType()->isIntegerTy(8) && indexing.getNumIndices() == 1 &&
      indexing.getOperand(1)->getType()->isIntegerTy(64))
    return nullptr;
  return code.CreatePtrAdd(indexing.getPointerOperand(),
                           llvm::emitGEPOffset(&code, indexing.getDataLayout(), &indexing), "",
                           indexing.getNoWrapFlags());
}

/// What takes the instruction's place, or null if it stays.
llvm::Value* expansion_of(llvm::Instruction& instruction) {
  builder code(&instruction);
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return expand_intrinsic(code, *call);
  if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction))
    return expand_arithmetic(code, *operation);
  if (auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
    return expand_comparison(code, *comparison);
  if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return expand_cast(code, *cast);
  if (auto* indexing = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return expand_indexing(code, *indexing);
  return nullptr;
}

/// Whether it did anything.
bool expand(llvm::Instruction& instruction) {
  if (is_mere_hint(instruction)) {
    instruction.replaceAllUsesWith(llvm::PoisonValue::get(instruction.getType()));
  } else if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy() &&
             instruction.getType()->getIntegerBitWidth() > 64) {
    auto* operation = llvm::cast<llvm::BinaryOperator>(&instruction);
    const bool divides =
        operation->getOpcode() == opcode::UDiv || operation->getOpcode() == opcode::SDiv;
    return divides ? llvm::expandDivision(operation) : llvm::expandRemainder(operation);
  } else if (llvm::Value* replacement = expansion_of(instruction)) {
    instruction.replaceAllUsesWith(replacement);
  } else {
    return false;
  }
  instruction.eraseFromParent();
  return true;
}

void expand_constants(llvm::Function& entry) {
  llvm::SetVector<llvm::Constant*> expressions;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    for (llvm::Value* operand : instruction.operands())
      if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand))
        expressions.insert(expression);
  if (expressions.empty()) return;
  llvm::convertUsersOfConstantsToInstructions(expressions.getArrayRef(), &entry, false, true);
  expand_constants(entry);
}

} // namespace

std::vector<llvm::Instruction*> snapshot(llvm::Function& function) {
  std::vector<llvm::Instruction*> all;
  for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
  return all;
}

void expand_operations(llvm::Function& entry) {
  for (bool changed = true; std::exchange(changed, false);) {
    expand_constants(entry);
    for (llvm::Instruction* instruction : snapshot(entry)) changed |= expand(*instruction);
  }
}

} // namespace falx::jit::spirv
