// Some of LLVM's passes take a time that grows with the square of a kernel's size. Past a budget
// they step aside. Budgets count instructions and never time, so a kernel always gets the same
// code.
#pragma once

#include <llvm/IR/OptBisect.h>

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace falx::jit {

/// For the optimiser.
void add_budgets(llvm::PassInstrumentationCallbacks&);

/// For the code generator. It applies to the module's context for as long as it lives.
class generator_budget final : public llvm::OptPassGate {
public:
  explicit generator_budget(llvm::Module&);
  ~generator_budget() override;

  bool isEnabled() const override { return is_exceeded_; }
  bool shouldRunPass(llvm::StringRef name, llvm::StringRef) const override;

private:
  llvm::Module& module_;
  llvm::OptPassGate& usual_;
  bool is_exceeded_;
};

} // namespace falx::jit
