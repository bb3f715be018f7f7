#pragma once

#include "jit/cpu/layout.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace falx::jit::cpu {

/// Where in parameter::shared_out a stage says that the rest of the row has nothing to do.
inline constexpr std::uint64_t row_done_offset = 4;

/// If only the first work-items of a group's row have work in `stage`, makes it set that i1, and
/// gives true.
bool detect_idle_vectors(llvm::Function& stage, const item_layout&);

} // namespace falx::jit::cpu
