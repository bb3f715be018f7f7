// The choice of how many work-items run at once.
#include "abi/launch.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/cpu/cost.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/private_memory.hpp"
#include "jit/cpu/vector/vectorise.hpp"
#include "jit/cpu/waiting_loops.hpp"
#include "support/log.hpp"

#include <llvm/IR/InstIterator.h>

#include <map>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr unsigned fewest_lanes = 4;
/// A mask is one integer.
constexpr unsigned most_lanes = 64;
constexpr std::size_t most_plans = 4;
/// Lanes that part in so many ways seldom run together, and their masks take long to compile.
constexpr unsigned most_ways_to_join = 128;

plan with_lanes(unsigned lanes, bool span_rows) {
  return {.lanes = static_cast<std::uint8_t>(lanes), .lanes_span_rows = span_rows};
}

bool sub_groups_cooperate(const Function& body) {
  return any_of(instructions(body), [](const Instruction& instruction) {
    const std::optional<builtin> which = builtin_of(instruction);
    return which == builtin::sub_group_barrier ||
           (which && effect_of(*which) == builtin_effect::exchange);
  });
}

/// Throws an obstacle if no plan with several lanes suits the kernel.
void require_vectors(kernel& subject) {
  const item_layout layout(subject, {});
  const auto [width, height, depth] = layout.local_size;
  // In lockstep, the lane that gets a lock would wait for those that spin on it.
  if (!waiting_loops(subject).empty()) throw obstacle("it may spin on a lock");
  if (any_of(*subject.body, [](const BasicBlock& block) {
        return block.hasNPredecessorsOrMore(most_ways_to_join);
      }))
    throw obstacle("it branches in ", most_ways_to_join, " ways or more");
  if (layout.grouped && width * height * depth == 1)
    throw obstacle("its work-groups have one work-item");
}

/// The nearest plan that gives right results. Throws an obstacle if that has one lane.
plan nearest_to(kernel& subject, const plan& wanted) {
  plan fitted = with_lanes(std::clamp<unsigned>(wanted.lanes, fewest_lanes, most_lanes),
                           wanted.lanes_span_rows && item_layout(subject, {}).grouped);
  if (sub_groups_cooperate(*subject.body)) {
    if (subject.traits.sub_group_size < fewest_lanes)
      throw obstacle("its sub-groups have fewer than four work-items");
    fitted = with_lanes(subject.traits.sub_group_size, false);
    fitted.lanes_span_rows = !item_layout(subject, fitted).is_aligned();
  }
  return fitted;
}

bool variables_fit(const kernel& subject, const plan& chosen) {
  return private_bytes(*subject.body) * chosen.lanes <= subject.model.cpu->most_private_bytes;
}

void require_room(const kernel& subject, const plan& chosen) {
  if (chosen.lanes != 1 && !variables_fit(subject, chosen))
    throw obstacle("its private variables take ", private_bytes(*subject.body), " bytes");
}

/// Several vectors in flight hide latency, until they run out of registers. `one` is for one.
unsigned vectors_in_flight(const Function& body, const cost& one, const cpu_model& model) {
  if (body.getInstructionCount() > model.largest_interleaved_body || 2 * one.serial > one.vector)
    return 1;
  if (one.chain_registers == 0) return 2;
  const unsigned room = model.vector_registers / one.chain_registers;
  return room >= 4 ? 4 : room >= 2 ? 2 : 1;
}

/// A few ways to cover a row or a group, and the plain plan, the fastest first.
std::vector<plan> rank_by_cost(kernel& subject) {
  run(subject, "canonical-flow");
  const spmd::control_flow& flow = flow_of(subject);
  if (!flow.regular()) throw obstacle("one of its loops has several entries, or no exit");
  const cpu_model& model = *subject.model.cpu;
  const unsigned native = model.vector_bits / 32;
  const item_layout usual(subject, with_lanes(native, false));
  const auto [width, height, depth] = usual.local_size;
  const std::uint64_t row = usual.grouped ? width : subject.hints.longest_row;
  const std::uint64_t items = row * height * depth;

  const cost one = estimate(flow, usual, model);
  std::multimap<double, plan> times{{one.scalar, plan{}}};
  const auto consider = [&](unsigned lanes, bool span_rows) {
    const plan candidate = with_lanes(lanes, span_rows);
    const cost found = estimate(flow, {subject, candidate}, model);
    const std::uint64_t covered = span_rows ? items : row;
    const double idle = covered == 0 ? 1 : double(alignTo(covered, lanes)) / covered;
    times.emplace((found.serial + (found.vector - found.serial) * idle) *
                      (lanes > native ? model.several_registers : 1),
                  candidate);
  };
  for (unsigned lanes = native * vectors_in_flight(*subject.body, one, model);
       lanes >= fewest_lanes; lanes /= 2) {
    consider(lanes, false);
    if (row % lanes == 0 && lanes <= 2 * fewest_lanes) break;
  }
  if (usual.grouped && items > row && row < native)
    consider(std::clamp<unsigned>(PowerOf2Ceil(items), fewest_lanes, native), true);
  const auto plans = make_second_range(times);
  return {plans.begin(), plans.end()};
}

/// Vector code calls another maths library than scalar code does, and LLVM takes other liberties.
bool lanes_may_change_bits(const Function& body) {
  return any_of(instructions(body), [](const Instruction& each) {
    return maths_name(each) || (isa<FPMathOperator>(each) && each.getFastMathFlags().any());
  });
}

/// Through it, a work-item may count on others having run before it.
bool depends_on_order(const Instruction& each) { return each.isAtomic() || each.isVolatile(); }

std::vector<plan> rank_vector_plans(kernel& subject) {
  const unsigned forced = subject.request.demand.lanes;
  require_vectors(subject);
  if (forced == 1) throw obstacle("FALX_CPU_LANES is 1");
  std::vector<plan> ranked;
  if (forced != 0 || sub_groups_cooperate(*subject.body)) {
    const item_layout layout(subject, {});
    const unsigned width = layout.local_size[0];
    ranked = {nearest_to(
        subject, with_lanes(forced, layout.dimensions > 1 && width != 0 && 2 * width <= forced))};
  } else {
    ranked = rank_by_cost(subject);
  }
  require_room(subject, ranked.front());

  const bool is_scalar = ranked.front().lanes == 1;
  if (is_scalar) note_obstacle(subject, obstacle("one work-item at a time is likely to be faster"));
  const bool keeps_kind = lanes_may_change_bits(*subject.body);
  erase_if(ranked, [&](const plan& other) {
    return (keeps_kind && (other.lanes == 1) != is_scalar) ||
           (other.lanes != 1 && !variables_fit(subject, other));
  });
  ranked.resize(std::min(ranked.size(), most_plans));
  return ranked;
}

} // namespace

void note_obstacle(const kernel& subject, const std::exception& reason) {
  log::note(log::topic::jit, subject.image.display_name, " is not vectorised because ",
            reason.what());
}

std::vector<plan> rank_plans(kernel& subject) try {
  if (subject.kind == image::kind::single_task) return {plan{}};
  return rank_vector_plans(subject);
} catch (const obstacle& reason) {
  note_obstacle(subject, reason);
  return {plan{}};
}

void fit_lanes(kernel& subject) {
  const bool rounds_freely = subject.traits.relaxed_arithmetic;
  subject.traits.relaxed_arithmetic |= lanes_may_change_bits(*subject.body);
  if (subject.request.options.runs_grid) {
    subject.plan.lanes = 1;
    subject.plan.lanes_span_rows = false;
    return;
  }
  if (subject.kind != image::kind::single_task && !subject.request.checked &&
      !subject.traits.reports && none_of(instructions(*subject.body), depends_on_order))
    subject.traits.launch_flags |= abi::can_run_backwards;
  const plan wanted = std::exchange(subject.plan, {});
  if (wanted.lanes == 1 || subject.kind == image::kind::single_task) return;
  try {
    require_vectors(subject);
    const plan fitted = nearest_to(subject, wanted);
    require_room(subject, fitted);
    subject.plan = fitted;
    const drafting allowed = rounds_freely ? drafting::never : subject.request.drafting;
    subject.is_draft = allowed == drafting::always ||
                       (allowed == drafting::unless_it_loops && loops_of(subject).empty());
  } catch (const obstacle& reason) {
    note_obstacle(subject, reason);
  }
}

} // namespace falx::jit::cpu
