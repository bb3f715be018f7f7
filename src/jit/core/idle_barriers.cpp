// Before:  call @__falx_barrier()        After:  call @__falx_barrier()
//          %next = add %i, 1                     %next = add %i, 1
//          call @__falx_barrier()
//
// A hierarchical kernel has a barrier on both sides of whatever its group does once, and on a CPU
// each barrier costs a loop. A group of one work-item needs none at all.
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <utility>

namespace falx::jit {

void drop_idle_barriers(kernel& subject) {
  const bool is_alone = subject.facts.shape.local_size == std::array{1U, 1U, 1U};
  for (llvm::BasicBlock& block : *subject.body) {
    bool follows_barrier = false;
    for (llvm::Instruction& step : llvm::make_early_inc_range(block)) {
      if (builtin_of(step) != builtin::barrier)
        follows_barrier &= !step.mayReadOrWriteMemory();
      else if (std::exchange(follows_barrier, true) || is_alone)
        step.eraseFromParent();
    }
  }
}

} // namespace falx::jit
