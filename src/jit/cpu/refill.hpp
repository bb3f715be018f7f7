// Lanes that take another work-item when theirs has left a long loop.
#pragma once

#include "jit/core/target.hpp"
#include "jit/cpu/work_item.hpp"

namespace falx::jit::cpu {

/// Whether work-items never work together, and leave a loop at different times.
bool may_refill(kernel&);

/// Makes `item` run work-items for as long as the cursor in parameter::exchange has any. It is to
/// be called with an `x` of 0, and all lanes. False, with no change, if no loop suits.
bool refill_in_long_loop(llvm::Function& item, const item_layout&);

llvm::Value* make_row_cursor(llvm::IRBuilderBase&);
void start_row(llvm::IRBuilderBase&, llvm::Value* cursor, llvm::Value* begin, llvm::Value* end);

} // namespace falx::jit::cpu
