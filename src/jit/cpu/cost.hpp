// A rough model of a kernel's speed, for choosing between plans.
#pragma once

#include "jit/cpu/layout.hpp"
#include "jit/model/cpu.hpp"
#include "jit/spmd/control_flow.hpp"

#include <llvm/ADT/DenseSet.h>

namespace falx::jit::cpu {

/// Costs are in scalar instructions for each work-item. Loops are guessed to run eight times.
struct cost {
  double scalar = 0;
  double vector = 0;
  /// The part of `vector` that goes lane by lane, as gathers do.
  double serial = 0;
  /// The most vector registers that a small innermost loop keeps busy, if one carries arithmetic
  /// from one iteration to the next. Else 0.
  unsigned chain_registers = 0;
};

/// The flow must be canonical and regular. `in_pieces` are the accesses that will be transposed.
cost estimate(const spmd::control_flow& body, const item_layout&, const cpu_model&,
              const llvm::DenseSet<const llvm::Instruction*>& in_pieces);

} // namespace falx::jit::cpu
