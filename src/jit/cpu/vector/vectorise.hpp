// Turns a function for one work-item into one for a vector of them.
#pragma once

#include "jit/model/cpu.hpp"
#include "jit/plan.hpp"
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
  jit::plan plan;
  const cpu_model& model;
  /// Accesses are to test whether their lanes' addresses turn out to be adjacent.
  bool probes;
  /// It will run for so many vectors in a row that what they share costs little.
  bool has_long_rows;
  /// If a vector spans several rows, the lanes of each, a power of two. Else 0.
  unsigned segment_lanes;
  /// Each argument's shape, which is linear. Shuffles and ballots span all the lanes.
  llvm::function_ref<spmd::shape(const llvm::Argument&)> shape_of;
  /// The result takes one more argument, with a bit for each lane to run. At least one is set.
  bool masked;
};

/// The result takes lane 0's arguments. It may throw an obstacle, and leave a part-built function
/// in the module.
llvm::Function& vectorise(llvm::Function& scalar, const vector_request&);

/// What the caller knows of an instruction, or is to know.
enum class hint {
  /// If the lanes' addresses are adjacent, all are valid and this thread's own, whichever lanes
  /// run.
  lane_slot,
  /// An access to local memory. All within abi::workspace_margin of it is this thread's own.
  local,
  /// A store whose data will have left the caches before anything reads it.
  streamed,
  /// A branch that all the lanes of most vectors take to its first successor.
  mostly_taken,
  /// A variable of the result that must keep its value from one vector to the next, and start as
  /// zero.
  remembered,
};

void mark(llvm::Instruction&, hint);
bool is_marked(const llvm::Instruction&, hint);

} // namespace falx::jit::cpu
