// A work-item's function, cut at its barriers into functions that a whole group runs in turn.
#pragma once

#include "jit/cpu/work_item.hpp"
#include "jit/spmd/shape.hpp"

#include <vector>

namespace falx::jit::cpu {

/// The label of no stage: the work-item has ended.
inline constexpr std::uint32_t finished = 0xffff'ffff;

/// One barrier region, with a work-item's parameters. It leaves the label of the stage that the
/// group should run next in the first four bytes of parameter::shared_out, which start as
/// `finished`.
struct stage {
  std::uint32_t label = 0;
  llvm::Function* scalar = nullptr;
  /// For a whole vector, given lane 0's arguments. With one lane, it is `scalar`.
  llvm::Function* full = nullptr;
  /// The same with one more argument: an integer with a bit for each lane to run.
  llvm::Function* masked = nullptr;
  /// The labels that it may leave.
  std::vector<std::uint32_t> next;
  /// It says when the rest of a row is idle: see idle_vectors.hpp.
  bool ends_rows = false;
  /// One vector runs a whole row: see refill.hpp.
  bool refills = false;
};

struct staged_kernel {
  /// The first runs first.
  std::vector<stage> stages;
  /// Of parameter::state, for each lane.
  std::uint64_t state_bytes = 0;
  /// Of parameter::shared_in and shared_out.
  std::uint64_t shared_bytes = 8;
  bool uses_exchange = false;
  /// The labels of stages that take turns, for as long as a work-item waits at any of them.
  std::vector<std::uint32_t> in_turn;
};

/// How a parameter differs between the lanes of a vector.
spmd::shape shape_across_lanes(parameter, const item_layout&);

/// Also places the private variables. `item` is used up, unless it becomes the only stage.
staged_kernel cut_into_stages(llvm::Function& item, const item_layout&);

} // namespace falx::jit::cpu
