// Which accesses to local memory the checked mode must record to find every race.
#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Instruction;
} // namespace llvm

namespace falx::jit {

struct kernel;

/// The accesses that may be to local memory and may meet a conflicting one between two barriers.
/// There are none if atomics may order the body's accesses, which counting barriers cannot show.
llvm::DenseSet<const llvm::Instruction*> race_candidates(kernel&);

} // namespace falx::jit
