// Before:  @entry:  call void @apply(ptr @twice, i1 false)
//          @apply:  br i1 %log, label %print, label %work  ...  call void %function()
// After:   @entry:  the body of @twice
#include "compiler/ir/flatten.hpp"

#include "compiler/ir/call_tables.hpp"
#include "compiler/ir/library.hpp"
#include "compiler/ir/long_double.hpp"
#include "compiler/ir/null_accesses.hpp"
#include "compiler/ir/outline.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::compiler {
namespace {

llvm::SmallVector<llvm::CallBase*> calls_to_definitions(llvm::Function& function) {
  llvm::SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee && !callee->isDeclaration()) calls.push_back(call);
  }
  return calls;
}

class flattener {
public:
  explicit flattener(const llvm::Module& module) {
    // Knowing no library keeps the host's libm from folding the device's.
    llvm::TargetLibraryInfoImpl no_library{module.getTargetTriple()};
    no_library.disableAllFunctions();
    analyses_.registerPass([&] { return llvm::TargetLibraryAnalysis{no_library}; });
    analyses_.registerPass([] { return llvm::AssumptionAnalysis{}; });
    analyses_.registerPass([] { return llvm::DominatorTreeAnalysis{}; });
    analyses_.registerPass([] { return llvm::PassInstrumentationAnalysis{}; });
    analyses_.registerPass([] { return llvm::TargetIRAnalysis{}; });
  }

  /// Callees first, so that each is simplified once, however often it is called.
  void flatten(llvm::Function& function) {
    states_[&function] = state::active;
    // Leaves go first: a wrapper of __falx_is_device may guard a great deal of host code.
    do {
      simplify(function);
    } while (inline_calls(function, true) || inline_calls(function, false) ||
             resolve_call_tables(function));
    if (states_[&function] == state::active && llvm::isInlineViable(function).isSuccess())
      states_[&function] = state::inlinable;
    else
      states_[&function] = state::kept;
  }

  void fold_through_loops(llvm::Function& function) {
    run(llvm::SCCPPass{}, function);
    simplify(function);
  }

private:
  enum class state { active, inlinable, kept };

  bool inline_calls(llvm::Function& function, bool only_leaves) {
    bool any = false;
    for (llvm::CallBase* call : calls_to_definitions(function)) {
      llvm::Function& callee = *call->getCalledFunction();
      if (only_leaves && !calls_to_definitions(callee).empty()) continue;
      if (!states_.contains(&callee)) flatten(callee);
      if (states_[&callee] == state::inlinable) {
        llvm::InlineFunctionInfo info;
        any |= llvm::InlineFunction(*call, info).isSuccess();
      } else {
        states_[&callee] = state::kept; // If it was active, it is recursive.
      }
    }
    return any;
  }

  template <class Pass> bool run(Pass pass, llvm::Function& function) {
    const llvm::PreservedAnalyses preserved = pass.run(function, analyses_);
    analyses_.invalidate(function, preserved);
    return !preserved.areAllPreserved();
  }

  void simplify(llvm::Function& function) {
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds; ++round) {
      run(llvm::SROAPass{llvm::SROAOptions::PreserveCFG}, function);
      if (function.nullPointerIsDefined()) keep_null_accesses(function);
      run(llvm::EarlyCSEPass{}, function);
      if (fold_long_doubles(function)) run(llvm::EarlyCSEPass{}, function);
      if (!run(llvm::SimplifyCFGPass{}, function)) break;
    }
    analyses_.clear();
    bind_library_calls(function);
  }

  llvm::FunctionAnalysisManager analyses_;
  llvm::DenseMap<llvm::Function*, state> states_;
};

} // namespace

void flatten(device_code& code) {
  flattener{*code.module}.flatten(*code.root);
  remove_unused(code);
}

void fold_constants_through_loops(llvm::Function& function) {
  flattener{*function.getParent()}.fold_through_loops(function);
}

} // namespace falx::compiler
