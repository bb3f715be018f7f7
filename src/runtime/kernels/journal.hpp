// The variants that the last run of the same command used. The next run loads them while it is
// still setting up, and compiles those that an edit or an early exit has left missing.
#pragma once

#include "runtime/kernels/variant_table.hpp"

namespace falx::runtime {

/// Acts only for the first queue of each device, and never throws.
void replay_journal(context_impl& context, device_impl& device);

/// Gives the plans that are still to be timed a moment to load, out of the tuner's budget: a short
/// program might otherwise submit all its launches first. It follows replay_journal.
void await_challengers(const device_impl& device);

/// A launch has used the variant for the first time.
void note_in_journal(const variant_table& table, const linked_kernel& kernel, const variant& used);

} // namespace falx::runtime
