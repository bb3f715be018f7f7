#include "jit/gpu/passes.hpp"

#include "jit/gpu/coarsen/coarsen.hpp"
#include "jit/gpu/memory_limits.hpp"

#include <llvm/ADT/STLExtras.h>

namespace falx::jit::gpu {

std::vector<pass> passes(std::vector<pass> own) {
  using enum changes;
  std::vector<pass> table{
      {"mark-read-only-loads", "Marks the loads of memory that nothing writes during the kernel",
       mark_read_only_loads, instructions},
      {"coarsen", "Makes one thread run several work-items, as the plan says", coarsen::apply},
      {"fix-block", "Gives a range kernel the plan's block", fix_block, no_code},
      {"unroll-small-loops", "Unrolls loops wholly, to put private arrays in registers",
       unroll_small_loops},
      {"swizzle-local-memory", "Spreads the columns of local memory over the banks",
       swizzle_local_memory, instructions},
      {"mark-loops-to-unroll", "Asks for the unrolling that puts several loads in flight",
       mark_loops_to_unroll, no_code},
      {"shift-by-powers-of-two", "Gives divisions by an argument a quick path",
       shift_by_powers_of_two},
      {"move-group-variables", "Puts variables too large to declare in the launch's local memory",
       move_group_variables, instructions},
      {"lower-grid", "Works ids out from the grid of blocks, and stops threads beyond the range",
       lower_grid},
      {"test-stepped-counters", "Makes loops test their counter after its step",
       test_counters_after_their_step, instructions},
      {"sink-stores", "Moves a loop's stores below the loads that cannot overlap them",
       sink_stores_below_loads, instructions},
      {"zero-skipped-loads", "Defines the value of a load that is skipped", zero_skipped_loads,
       instructions},
      {"check-private-memory", "Refuses a variable that a work-item cannot hold",
       check_private_memory, no_code},
  };
  llvm::append_range(table, own);
  return table;
}

// An early start saves a fixed time, so it is for small launches.
bool starts_early(const kernel& subject) {
  // A texture counts as read-only, so a sample could be moved ahead of the wait.
  return subject.model.gpu->starts_early && !subject.hints.fills_device &&
         !subject.samples_textures;
}

} // namespace falx::jit::gpu
