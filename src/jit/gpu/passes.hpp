// The passes that every GPU runs. They use no target's intrinsics, address spaces or costs, so a
// CPU can run what they make. Each file shows its pass's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::gpu {

/// These follow the shared passes. Afterwards every kernel is one over the launch's grid of blocks:
/// - local_id, local_size, group_id and group_count mean the thread, the block and the grid, and no
///   other id or size is called for. The body tests its own bounds.
/// - The block is facts.shape.local_size, or any if that is zeros.
/// - The body may hold llvm.masked.load and llvm.masked.store of one element.
inline constexpr std::string_view planning_passes =
    "mark-read-only-loads,choose-plan,coarsen,fix-block,mark-loops-to-unroll,"
    "function(loop(loop-unroll-full),sroa<modify-cfg>),shift-by-powers-of-two,"
    "move-group-variables,lower-grid";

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
void mark_loops_to_unroll(kernel&);
void shift_by_powers_of_two(kernel&);
void lower_grid(kernel&);
void test_counters_after_their_step(kernel&);
void sink_stores_below_loads(kernel&);
void zero_skipped_loads(kernel&);

/// Whether plan::unrolling makes a difference.
bool has_waiting_loop(kernel&);

} // namespace falx::jit::gpu
