// Loops in which a work-item may be waiting for another, as it does for a lock.
#pragma once

#include <llvm/IR/PassManager.h>

namespace llvm {
class Loop;
} // namespace llvm

namespace falx::jit::cpu {

/// Whether a value that the instruction reads may come from a work-item that is still running.
bool may_hear_from_others(const llvm::Instruction&);

/// The loops whose end depends on such a read within them, by way of values, branches or memory.
/// Two kinds cannot hold anyone up, and are left out: a loop that goes round only when a
/// compare-and-swap has lost a race, and one with a work-group barrier in every iteration.
/// The function's cycles must all be loops.
llvm::SmallVector<llvm::Loop*> waiting_loops(llvm::Function&, llvm::FunctionAnalysisManager&);

} // namespace falx::jit::cpu
