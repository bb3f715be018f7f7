// Whether a loop's iterations or the work-items go innermost, from how its addresses step.
#pragma once

#include "jit/core/target.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instruction.h>

namespace falx::jit::cpu {

/// The accesses with which each work-item walks along a row of its own, in loops that suit
/// unrolling.
llvm::DenseSet<const llvm::Instruction*> row_accesses(kernel&);
/// Unrolls such loops, if the plan transposes, so that neighbouring elements meet in one block.
void unroll_row_walks(kernel&);

/// Whether neighbouring work-items walk down neighbouring columns in some loop.
bool walks_columns(kernel&);
/// Whether a whole group could take such a loop's iterations together.
bool can_put_items_innermost(kernel&);
/// Makes it do so, if the plan says.
void put_items_innermost(kernel&);

} // namespace falx::jit::cpu
