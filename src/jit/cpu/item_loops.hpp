// The passes that turn one work-item's body into loops over work-items.
#pragma once

#include "jit/core/target.hpp"
#include "jit/cpu/stages.hpp"

namespace falx::jit::cpu {

/// Each pass needs the one before it, and throws if that has not run.
class item_loops {
public:
  /// Adds a copy of the body that takes its place in the launch as arguments.
  void make_work_item(kernel&);
  /// Makes that go on to the next work-item of its row, if the plan says so.
  void refill_lanes(kernel&);
  /// Cuts that at its barriers.
  void cut_stages(kernel&);
  /// Adds each stage's forms for a vector. If one has none, the plan falls back to one lane.
  void vectorise_stages(kernel&);
  /// Makes the entry, which takes the place of the body and of every other function.
  void make_loops(kernel&);

private:
  llvm::Function* item_ = nullptr;
  staged_kernel staged_;
};

} // namespace falx::jit::cpu
