// What passes may know of a function. Each analysis is made when it is first asked for, changes no
// IR, and lasts until a pass changes what it rests on. Without a function, it is the kernel's body.
#pragma once

#include "jit/core/accesses.hpp"
#include "jit/core/target.hpp"
#include "jit/spmd/divergence.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/PassManager.h>

namespace falx::jit {

/// For any other analysis of LLVM's.
llvm::FunctionAnalysisManager& analyses_of(kernel&);

/// For a pass that asks again after it has changed the code, or that erases a function. It ends
/// every reference to an analysis.
void forget_analyses(kernel&);

llvm::DominatorTree& dominators_of(kernel&, llvm::Function* = nullptr);
llvm::LoopInfo& loops_of(kernel&, llvm::Function* = nullptr);
llvm::ScalarEvolution& evolution_of(kernel&, llvm::Function* = nullptr);

/// Of the blocks as they stand. To run them in lockstep, let the pass canonical-flow go first.
const spmd::control_flow& flow_of(kernel&, llvm::Function* = nullptr);

/// What differs between neighbouring work-items of a group along the axis. Null if the flow is not
/// regular. Ids must still be built-ins.
const spmd::divergence* divergence_of(kernel&, unsigned axis, llvm::Function* = nullptr);

/// The function's first two arguments must be those of the body.
const accesses& accesses_of(kernel&, llvm::Function* = nullptr);

void register_analyses(llvm::FunctionAnalysisManager&);

} // namespace falx::jit
