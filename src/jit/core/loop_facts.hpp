// A function's loops and their trip counts, for a step that runs outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace falx::jit {

/// LLVM's scalar evolution, with what it needs. It holds until the function's blocks change.
struct evolution_facts {
  evolution_facts(llvm::Function& function, llvm::DominatorTree& dominators, llvm::LoopInfo& loops)
      : no_library(function.getParent()->getTargetTriple()), library(no_library),
        assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::TargetLibraryInfoImpl no_library;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

/// The same, for a step that has not found the loops already.
struct loop_facts {
  explicit loop_facts(llvm::Function& function)
      : dominators(function), loops(dominators), values(function, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  evolution_facts values;
};

} // namespace falx::jit
