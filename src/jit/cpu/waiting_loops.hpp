// Loops in which a work-item may be waiting for another, as it does for a lock.
#pragma once

#include "jit/core/target.hpp"

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace falx::jit::cpu {

/// The loops whose end depends on an atomic or volatile read within them, by way of values,
/// branches or memory. Two kinds cannot hold anyone up, and are left out: a loop that goes round
/// only when a compare-and-swap has lost a race, and one with a work-group barrier in every
/// iteration. The body's cycles must all be loops.
llvm::SmallVector<llvm::Loop*> waiting_loops(kernel&);

/// Whether a sub-group barrier is in truth a place where a work-item lets the others run.
bool is_yield(const llvm::Instruction& barrier);

} // namespace falx::jit::cpu
