// Turns a function for one work-item into one for a vector of them.
#pragma once

#include "jit/model/cpu.hpp"
#include "jit/spmd/shape.hpp"
#include "support/error.hpp"

namespace llvm {
class Argument;
class Function;
class Instruction;
} // namespace llvm

namespace falx::jit::cpu {

/// Why a kernel stays scalar. The text completes "it is not vectorised because".
class obstacle : public error {
public:
  using error::error;
};

struct vector_request {
  unsigned lanes;
  const cpu_model& model;
  /// Each argument's shape, which is linear. Shuffles and ballots span all the lanes.
  llvm::function_ref<spmd::shape(const llvm::Argument&)> shape_of;
  /// The result takes one more argument, with a bit for each lane to run. At least one is set.
  bool masked;
};

/// The result takes lane 0's arguments. It may throw an obstacle, and leave a part-built function
/// in the module.
llvm::Function& vectorise(llvm::Function& scalar, const vector_request&);

enum class access_hint {
  /// If the lanes' addresses are adjacent, all are valid and this thread's own, whichever lanes
  /// run.
  lane_slot,
  /// A store whose data will have left the caches before anything reads it.
  streamed
};

void mark(llvm::Instruction& access, access_hint);

} // namespace falx::jit::cpu
