// One work-item as a function whose arguments say where it stands.
#pragma once

#include "jit/cpu/layout.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::jit::cpu {

/// The parameters of a work-item's function, and of each region cut from it.
enum class parameter : unsigned {
  launch,
  closure,
  workspace,
  state, ///< The vector's part of the workspace: see state_layout.
  /// Eight bytes for each work-item of the group, where sub-groups are not lanes. Where lanes are
  /// refilled, the row's cursor.
  exchange,
  shared_in,  ///< The group's uniform values, as the last region left them.
  shared_out, ///< The same, for the next region.
  group_x,    ///< This and the rest are 64-bit integers.
  group_y,
  group_z,
  x, ///< The local id, or in a range kernel the global id.
  y,
  z,
  linear, ///< The linear local id.
  lane,
  count
};

inline parameter on_axis(parameter first, unsigned axis) {
  return static_cast<parameter>(static_cast<unsigned>(first) + axis);
}

inline llvm::Argument* argument(const llvm::Function& function, parameter which) {
  return function.getArg(static_cast<unsigned>(which));
}

inline parameter parameter_of(const llvm::Argument& value) {
  return static_cast<parameter>(value.getArgNo());
}

/// What the work-items of a vector keep in the workspace. A field holds one value for each lane,
/// side by side.
class state_layout {
public:
  explicit state_layout(unsigned lanes) : lanes_(lanes) {}

  /// Where a new field starts, counted from parameter::state.
  std::uint64_t add(std::uint64_t bytes_per_lane, llvm::Align);
  std::uint64_t item_bytes() const { return llvm::alignTo(bytes_, alignment_); }

private:
  unsigned lanes_;
  std::uint64_t bytes_ = 0;
  llvm::Align alignment_{8};
};

/// Reads the launch block, or gives a constant where the layout has one. Results are 64-bit.
struct launch_reader {
  llvm::IRBuilderBase& builder;
  llvm::Value* launch;
  const item_layout& layout;

  llvm::Value* global_size(unsigned axis) const;
  llvm::Value* group_count(unsigned axis) const;
  llvm::Value* local_size(unsigned axis) const;
  llvm::Value* group_items() const;
  /// The static local memory and the local accessors, with which the workspace starts.
  llvm::Value* local_bytes() const;
};

/// Copies a kernel's body, leaving no built-in but barriers and, if the layout has several lanes,
/// shuffles and ballots. An atomic that no other thread can see gets LLVM's single-thread scope.
llvm::Function& make_work_item(llvm::Function& body, const item_layout&);

} // namespace falx::jit::cpu
