// All that one compile holds.
#pragma once

#include "jit/core/pass_manager.hpp"
#include "jit/core/target.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace falx::jit {

class compilation {
public:
  /// `read` makes the module. It then takes the target's triple and data layout.
  compilation(const request&, target&,
              llvm::function_ref<std::unique_ptr<llvm::Module>(llvm::LLVMContext&)> read);

  /// It has no body yet.
  kernel& subject() { return subject_; }

  /// Throws the errors that LLVM has reported, if any.
  void check_diagnostics() const;

private:
  std::string errors_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  pass_manager passes_;
  kernel subject_;
};

} // namespace falx::jit
