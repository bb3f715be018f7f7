// The CPU's passes, in the order in which they run. Each file shows its pass's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::cpu {

/// Refuses a kernel whose private variables pass the limit.
void limit_private_memory(kernel&);

/// Makes one constant of each private array that only ever holds constants.
void share_constant_tables(kernel&);

/// Subtracts in the wide type where a guard keeps a narrow unsigned index from wrapping.
void unwrap_indices(kernel&);

/// Rewrites the body, with the same meaning, in the terms that the vectoriser handles best.
void prepare_for_vectors(kernel&);

/// Runs both sides of a short branch that parts lanes, and merges stores that both sides make.
void flatten_short_branches(kernel&);

/// Lets the other work-items of a group run while one may be waiting for them.
void yield_in_waiting_loops(kernel&);

/// Keeps the stages' code in proportion to the kernel's, where barriers can be skipped.
void part_overlapping_regions(kernel&);

/// Adds prefetches, and marks the stores that are to bypass the caches, as the plan says.
void mark_streams(kernel&);
/// What a launch writes at least, to the largest array that could bypass them.
std::uint64_t streamable_bytes(kernel&);

// The passes of item_loops.hpp come here. After them the body is the kernel's entry.

/// Makes plain accesses of the atomics that have LLVM's single-thread scope.
void lower_single_thread_atomics(kernel&);

/// Lets a relaxed atomic minimum or maximum only read, if it would change nothing.
void skip_idle_extremes(kernel&);

/// Replaces the scalar calls of rsqrtf, which the C library lacks.
void expand_reciprocal_roots(kernel&);

/// Makes streamed stores visible to other threads before the entry returns.
void fence_streams(kernel&);

/// Makes a function of what the entry runs between each pair of these marks, which lie on branches.
void outline_stages(kernel&);
inline constexpr const char* stage_start_mark = "falx.stage.start";
inline constexpr const char* stage_end_mark = "falx.stage.end";

/// Runs as much of LLVM's optimiser as suits the code.
void optimise_loops(kernel&);

/// Makes a shorter plain access of a masked one whose mask has turned out to be a constant prefix.
/// A CPU forwards only a plain store to a later load.
void narrow_masked_accesses(kernel&);

/// Stops LLVM's back end from making a masked store of a load, a blend and a store. A masked store
/// cannot pass its value to a later load, and takes some CPUs many times as long.
void keep_blends_plain(kernel&);

/// Makes a choice between 1 and 0 of a mask's conversion to reals, which takes three instructions.
void select_truth_values(kernel&);

/// Splits masks by registers, and lets them pass between blocks as whole vectors, if they have no
/// registers of their own.
void widen_masks(kernel&);

/// Makes a large frame touch the stack as it grows, so that it cannot step over a guard.
void probe_stack(kernel&);

/// Makes the scalar maths that is left call the C library. No optimisation may follow.
void bind_library_maths(kernel&);

} // namespace falx::jit::cpu
