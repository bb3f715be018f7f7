// Finds a kernel's footprint. It changes no IR. For `y[i] += a * x[i]` with floats:
//
//   read   closure[0] + (4 * global_id0 + 0..3)
//   read   closure[8] + (4 * global_id0 + 0..3)
//   write  closure[8] + (4 * global_id0 + 0..3)
#include "footprint/footprint.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "jit/core/visits.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

/// A proof takes time with the square of this.
constexpr std::size_t most_touches = 96;

bool needs_others(const llvm::Instruction& step) {
  using enum builtin;
  if (const auto which = builtin_of(step))
    return effect_of(*which) != builtin_effect::pure ||
           llvm::is_contained({sub_group_id, sub_group_lane, local_base, static_local_base},
                              *which);
  const auto* site = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
  return site && site->isConvergent();
}

/// Of an instruction that is no access.
bool hides_an_effect(const llvm::Instruction& step) {
  if (llvm::isa<llvm::FenceInst>(step)) return scope_of(step) > scope::work_group;
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
  return step.mayReadOrWriteMemory() && !builtin_of(step) && !is_visit(step) &&
         !(intrinsic && intrinsic->isAssumeLikeIntrinsic());
}

/// False if no touch can describe the access.
bool add_touches(footprint& found, const accesses& all, const access& each) {
  using enum origin::place;
  found.works_in_groups |= each.may_be_in({launch, local});
  if (each.may_be_in({unknown})) return false;
  if (!each.may_be_in({captured})) return true;
  if (each.instruction->isAtomic() || each.instruction->isVolatile()) return false;
  for (const origin& from : each.origins)
    if (from.where == captured)
      found.touches.push_back({from.offset, each.writes, all.bounds(each)});
  return found.touches.size() <= most_touches;
}

} // namespace

footprint survey(kernel& subject) {
  if (subject.has_native_code || subject.traits.reports) return {};
  footprint found{.is_complete = true};
  const accesses& all = accesses_of(subject);
  for (const llvm::Instruction& step : llvm::instructions(*subject.body)) {
    found.works_in_groups |= needs_others(step);
    if (all.of(step).empty() && hides_an_effect(step)) return {};
    for (const access& each : all.of(step))
      if (!add_touches(found, all, each)) return {};
  }
  return found;
}

} // namespace falx::jit
