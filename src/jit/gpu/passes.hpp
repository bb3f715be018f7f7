// The passes that every GPU runs. They use no target's intrinsics, address spaces or costs, so a
// CPU can run what they make. Each file shows its pass's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace llvm {
class Instruction;
} // namespace llvm

namespace falx::jit::gpu {

/// These follow the shared passes, and lower-grid follows them. Afterwards every kernel is one over
/// the launch's grid of blocks:
/// - local_id, local_size, group_id and group_count mean the thread, the block and the grid, and no
///   other id or size is called for. The body tests its own bounds.
/// - The block is facts.shape.local_size, or any if that is zeros.
/// - The body may hold llvm.masked.load and llvm.masked.store of one element.
inline constexpr std::string_view planning_passes =
    "unroll-small-loops,mark-read-only-loads,choose-plan,fix-block,coarsen,swizzle-local-memory,"
    "mark-loops-to-unroll,shift-by-powers-of-two,move-group-variables";

/// These follow LLVM's optimiser, which unrolls the loops and might undo them.
inline constexpr std::string_view late_passes =
    "test-stepped-counters,sink-stores,zero-skipped-loads,check-private-memory";

/// The table of all of those, followed by the target's own.
std::vector<pass> passes(std::vector<pass> own = {});

/// For target::rank_plans. The plain plan is among them, unless the request demands coarsening and
/// the kernel allows it.
std::vector<plan> rank_plans(kernel&);

/// Whether the kernel is to be launched before the one ahead of it has ended.
bool starts_early(const kernel&);

void mark_read_only_loads(kernel&);
void fix_block(kernel&);
void unroll_small_loops(kernel&);
void swizzle_local_memory(kernel&);
void mark_loops_to_unroll(kernel&);
void shift_by_powers_of_two(kernel&);
void lower_grid(kernel&);
void test_counters_after_their_step(kernel&);
void sink_stores_below_loads(kernel&);
void zero_skipped_loads(kernel&);

// Whether a part of a plan makes a difference.
bool has_loop_to_unroll(kernel&);
bool has_bank_conflicts(kernel&);
bool has_atomics_to_combine(kernel&);
bool can_reorder_groups(const kernel&);

/// Whether it is an atomic update that plan::combines_atomics applies to.
bool can_combine(const llvm::Instruction&);

} // namespace falx::jit::gpu
