// Before:  %block = alloca [512 x i8], align 512
// After:   %padded = alloca [896 x i8], align 128
//          %block = getelementptr i8, ptr %padded, (-%padded & 511)
//
// The start of the local accessors is aligned likewise. So no target, and no vendor's compiler or
// driver, need give more than abi::max_alignment.
#include "jit/core/alignment.hpp"

#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::jit {
namespace {

void pad_variable(llvm::AllocaInst& variable) {
  const std::uint64_t alignment = variable.getAlign().value();
  const std::uint64_t padding = padding_for(alignment, "a private variable");
  const auto bytes = variable.getAllocationSize(variable.getDataLayout());
  if (!bytes) throw error("a private array of variable length is aligned to ", alignment, " bytes");
  llvm::IRBuilder<> code(&variable);
  llvm::AllocaInst* padded = code.CreateAlloca(
      llvm::ArrayType::get(code.getInt8Ty(), bytes->getFixedValue() + padding), nullptr, "padded");
  padded->setAlignment(llvm::Align(abi::max_alignment));
  variable.replaceUsesWithIf(padded, [](const llvm::Use& use) {
    return llvm::cast<llvm::Instruction>(use.getUser())->isLifetimeStartOrEnd();
  });
  llvm::Instruction* next = &variable;
  while (llvm::isa<llvm::AllocaInst>(next)) next = next->getNextNode();
  code.SetInsertPoint(next);
  variable.replaceAllUsesWith(align_up(code, padded, alignment));
  variable.eraseFromParent();
}

} // namespace

std::uint64_t padding_for(std::uint64_t alignment, const char* what) {
  if (alignment > abi::greatest_alignment)
    throw error(what, " is aligned to ", alignment, " bytes, and the limit is ",
                abi::greatest_alignment);
  return alignment - std::min<std::uint64_t>(alignment, abi::max_alignment);
}

llvm::Value* align_up(llvm::IRBuilderBase& code, llvm::Value* start, std::uint64_t alignment) {
  if (alignment <= abi::max_alignment) return start;
  llvm::Value* address = code.CreatePtrToInt(start, code.getInt64Ty());
  return code.CreateInBoundsPtrAdd(start, code.CreateAnd(code.CreateNeg(address), alignment - 1));
}

void align_local_accessors(kernel& subject) {
  const std::uint64_t alignment = subject.facts.shape.local_alignment;
  if (padding_for(alignment, "a local accessor's element") == 0) return;
  replace_calls(*subject.body, builtin::local_base, [&](auto& code, llvm::CallInst&) {
    return align_up(code, call(code, builtin::local_base), alignment);
  });
}

void align_private_memory(kernel& subject) {
  for (const llvm::GlobalVariable& constant : subject.module.globals())
    padding_for(constant.getAlign().valueOrOne().value(), "a constant");
  for (llvm::Instruction& step : llvm::make_early_inc_range(llvm::instructions(*subject.body)))
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&step))
      if (variable->getAlign() > abi::max_alignment) pad_variable(*variable);
}

} // namespace falx::jit
