#include "jit/core/maths.hpp"

#include <llvm/IR/Instructions.h>

namespace falx::jit {

std::optional<std::string_view> maths_name(const llvm::Value& value) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* function = site ? site->getCalledFunction() : llvm::dyn_cast<llvm::Function>(&value);
  if (!function) return std::nullopt;
  llvm::StringRef name = function->getName();
  if (!name.consume_front(maths_prefix)) return std::nullopt;
  return std::string_view(name);
}

} // namespace falx::jit
