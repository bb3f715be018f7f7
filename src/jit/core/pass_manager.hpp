// One kernel's table of passes, and LLVM's managers of the analyses that they share.
#pragma once

#include "jit/core/pass.hpp"
#include "jit/core/pass_clock.hpp"

#include <llvm/IR/PassManager.h>

#include <memory>
#include <vector>

namespace falx::jit {

class pass_manager {
public:
  explicit pass_manager(std::vector<pass> table);
  ~pass_manager();

  /// As jit::run.
  void run(kernel&, std::string_view pipeline);

  /// They are made afresh whenever the target changes its machine.
  llvm::FunctionAnalysisManager& analyses(kernel&);
  void forget_analyses();

  /// Makes every step verify the module.
  void verify_each() { verifies_each_ = true; }

  /// LLVM's passes are on it only under FALX_DUMP.
  pass_clock& clock() { return clock_; }

private:
  struct managers;

  managers& managers_for(kernel&);
  void run_step(kernel&, std::string_view step);
  void run_own(kernel&, const pass&);
  void watch(kernel&, std::string_view step);

  std::vector<pass> table_;
  pass_clock clock_;
  std::unique_ptr<managers> managers_;
  bool verifies_each_ = false;
  unsigned steps_run_ = 0;
  /// The step that last changed the module, for the verifier's message.
  std::string latest_ = "reading it";
};

} // namespace falx::jit
