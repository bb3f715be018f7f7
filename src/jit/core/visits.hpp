// Where a looped kernel starts each of the user's work-items.
#pragma once

#include "jit/core/target.hpp"

namespace llvm {
class Value;
} // namespace llvm

namespace falx::jit {

/// Marks those places, for copy_written_closure. It must precede inlining, as must the next.
void mark_looped_items(kernel&);
/// Whether it is such a mark.
bool is_item_marker(const llvm::Value&);

/// Passes each work-item's id through a call, `id = visit(id, size of the range)`. False, with
/// nothing done, unless the range has one dimension.
bool expose_visits(kernel&);
bool is_visit(const llvm::Value&);

} // namespace falx::jit
