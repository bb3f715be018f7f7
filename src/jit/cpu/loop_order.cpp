// Before:  for (k...) sum += a[i * n + k]
// After:   for (k... by 8) { sum += a[i * n + k]; sum += a[i * n + k + 1]; ... }
//
// The vectoriser then loads a piece of each lane's row, and transposes those.
//
// Before:  for (k...) sum += a[k * n + i]
// After:   for (k...) { sum += a[k * n + i]; if (k % 8 == 7) barrier(); }
//
// The group then reads a few long runs of memory, and not a short one from each of many pages.
#include "jit/cpu/loop_order.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/barrier_regions.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/cpu/lanes.hpp"
#include "jit/cpu/private_memory.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// Of a row, in one unrolled iteration.
constexpr std::uint64_t unrolled_bytes = 32;
constexpr std::uint64_t greatest_unrolling = 16;
constexpr unsigned largest_unrolled_loop = 320;
constexpr unsigned iterations_together = 8;
/// Every work-item of a group will need its variables at once.
constexpr std::uint64_t most_waiting_bytes = 256;

/// Its size in bytes, or the greatest if it is not a constant.
std::uint64_t length_of(const SCEV* stride) {
  const auto* known = dyn_cast_or_null<SCEVConstant>(stride);
  return known ? known->getAPInt().abs().getZExtValue() : UINT64_MAX;
}

/// A plain access to global memory that steps regularly in the innermost loop around it.
struct walk {
  const Instruction* access;
  Loop* loop;
  /// Neighbouring work-items' elements lie in the same few lines.
  bool is_side_by_side;
  /// All work-items take the same element.
  bool is_shared;
  /// In bytes. It counts as long if it is not a constant.
  std::uint64_t step;
};

SmallVector<walk> walks_of(kernel& subject) {
  SmallVector<walk> found;
  const accesses& known = accesses_of(subject);
  for (const access& each : known.all()) {
    Loop* loop = loops_of(subject).getLoopFor(each.instruction->getParent());
    if (!loop || !isa<LoadInst, StoreInst>(each.instruction) || each.instruction->isAtomic() ||
        !each.is_in({origin::place::captured, origin::place::unknown}))
      continue;
    const SCEV* step = known.iteration_stride(each, *loop);
    if (!step || step->isZero()) continue;
    const std::uint64_t across = length_of(known.item_stride(each, 0));
    const std::uint64_t size = subject.module.getDataLayout().getTypeStoreSize(each.type);
    found.push_back({each.instruction, loop, across <= subject.model.cpu->widest_step * size,
                     across == 0, length_of(step)});
  }
  return found;
}

/// How many times to unroll its loop. 1 unless it goes along a row of its own.
unsigned unrolling_for(const walk& each) {
  if (each.is_side_by_side || each.step > 8 || each.loop->getNumBlocks() != 1) return 1;
  // Work-items that meet in it must not be parted between the unrolled loop and its remainder.
  const auto meets_others = [](const Instruction& step) {
    return isa<CallInst>(step) && cast<CallInst>(step).isConvergent();
  };
  if (any_of(*each.loop->getHeader(), meets_others)) return 1;
  const std::uint64_t room = largest_unrolled_loop / each.loop->getHeader()->size();
  return std::bit_floor(
      std::clamp(std::min(unrolled_bytes / each.step, room), 1UL, greatest_unrolling));
}

SmallSetVector<Loop*, 4> column_walks(kernel& subject) {
  SmallSetVector<Loop*, 4> found;
  for (const walk& each : walks_of(subject))
    if (each.is_side_by_side && !each.is_shared &&
        each.step >= subject.model.cpu->least_prefetched_step)
      found.insert(each.loop);
  return found;
}

/// Those column walks in which a barrier would leave the group in step.
SmallVector<Loop*> group_walks(kernel& subject) {
  if (subject.kind != image::kind::nd_range || is_checked(subject) ||
      private_bytes(*subject.body) > most_waiting_bytes || !flow_of(subject).regular())
    return {};
  // A sub-group's work-items might leave the loop in different turns, and then never meet.
  if (sub_groups_cooperate(*subject.body)) return {};
  SmallVector<const BasicBlock*> meetings;
  for (const CallInst* site : calls_to(*subject.body, builtin::barrier))
    meetings.push_back(site->getParent());
  const auto seed = [](const Value& value, const spmd::divergence&) {
    const std::optional<builtin> which = builtin_of(value);
    const bool is_own = which == builtin::local_id || which == builtin::sub_group_id ||
                        which == builtin::sub_group_lane;
    return is_own ? std::optional(spmd::shape::varying()) : std::nullopt;
  };
  SmallVector<Loop*> found;
  for (Loop* loop : column_walks(subject)) {
    const auto is_inside = [&](const BasicBlock* block) { return loop->contains(block); };
    const unsigned most_iterations = evolution_of(subject).getSmallConstantMaxTripCount(loop);
    if (!loop->getLoopLatch() || any_of(meetings, is_inside) ||
        (most_iterations != 0 && most_iterations <= 2 * iterations_together))
      continue;
    meetings.push_back(loop->getLoopLatch());
    const spmd::block_set scope = spmd::blocks_before(meetings);
    const spmd::divergence shapes(flow_of(subject), 1, seed, &scope);
    if (none_of(meetings, [&](const BasicBlock* block) { return shapes.is_partial(block); }))
      found.push_back(loop);
    else
      meetings.pop_back();
  }
  return found;
}

} // namespace

DenseSet<const Instruction*> row_accesses(kernel& subject) {
  DenseSet<const Instruction*> found;
  for (const walk& each : walks_of(subject))
    if (unrolling_for(each) > 1) found.insert(each.access);
  return found;
}

bool walks_columns(kernel& subject) { return !column_walks(subject).empty(); }
bool can_put_items_innermost(kernel& subject) { return !group_walks(subject).empty(); }

void unroll_row_walks(kernel& subject) {
  if (!subject.plan.transposes || subject.is_draft || loops_of(subject).empty()) return;
  run(subject, "canonical-flow");
  FunctionAnalysisManager& analyses = analyses_of(subject);
  Function& body = *subject.body;
  OptimizationRemarkEmitter remarks(&body);
  SmallMapVector<Loop*, unsigned, 4> counts;
  for (const walk& each : walks_of(subject))
    if (const unsigned count = unrolling_for(each); count > 1)
      counts[each.loop] = std::max(counts[each.loop], count);
  for (const auto& [loop, count] : counts) {
    const unsigned iterations = evolution_of(subject).getSmallConstantTripCount(loop);
    UnrollLoop(loop,
               {.Count = count,
                .Runtime = iterations == 0 || (iterations > count && iterations % count != 0),
                .AllowExpensiveTripCount = true},
               &loops_of(subject), &evolution_of(subject), &dominators_of(subject),
               &analyses.getResult<AssumptionAnalysis>(body),
               &analyses.getResult<TargetIRAnalysis>(body), &remarks, true);
  }
}

void put_items_innermost(kernel& subject) {
  if (!subject.plan.items_innermost) return;
  run(subject, "canonical-flow");
  const SmallVector<Loop*> loops = group_walks(subject);
  subject.plan.items_innermost = !loops.empty();
  for (Loop* loop : loops) {
    BasicBlock* header = loop->getHeader();
    BasicBlock* before = loop->getLoopPreheader();
    BasicBlock* between = SplitEdge(loop->getLoopLatch(), header, nullptr, &loops_of(subject));
    IRBuilder<> builder(header, header->begin());
    PHINode* count = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(between->getTerminator());
    Value* next =
        builder.CreateAnd(builder.CreateAdd(count, builder.getInt32(1)), iterations_together - 1);
    count->addIncoming(builder.getInt32(0), before);
    count->addIncoming(next, between);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNull(next),
                                                     between->getTerminator(), false, nullptr,
                                                     nullptr, &loops_of(subject)));
    call(builder, builtin::barrier);
  }
}

} // namespace falx::jit::cpu
