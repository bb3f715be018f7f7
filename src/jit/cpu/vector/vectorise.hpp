// Turns a function for one work-item into one for a vector of them.
#pragma once

#include "jit/spmd/shape.hpp"
#include "support/error.hpp"

namespace llvm {
class Argument;
class Function;
class Instruction;
class TargetMachine;
} // namespace llvm

namespace falx::jit::cpu {

/// What the CPU's vector unit can do.
struct vector_unit {
  unsigned bits = 128;
  /// Masks have registers of their own, so every masked load, store and scatter is cheap.
  bool has_masks = false;
  bool has_gathers = false;
};

/// The longest stride, in elements, for which wide accesses and shuffles beat a gather.
inline constexpr std::int64_t widest_step = 8;

/// Why a kernel stays scalar. The text completes "it is not vectorised because".
class obstacle : public error {
public:
  using error::error;
};

struct vector_request {
  unsigned lanes;
  vector_unit unit;
  /// Each argument's shape, which is linear. Shuffles and ballots span all the lanes.
  llvm::function_ref<spmd::shape(const llvm::Argument&)> shape_of;
  /// The result takes one more argument, with a bit for each lane to run. At least one is set.
  bool masked;
};

/// Rewrites a function, with the same meaning, in the terms that `vectorise` handles best. It may
/// throw an obstacle.
void prepare_for_vectors(llvm::Function&, llvm::TargetMachine&);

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
