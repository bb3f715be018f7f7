#include "jit/cpu/lanes.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/cpu/cost.hpp"
#include "jit/cpu/loop_order.hpp"
#include "jit/cpu/private_memory.hpp"
#include "jit/cpu/vector/byte_tables.hpp"
#include "jit/cpu/vector/record_pieces.hpp"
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
/// One lane is worth a trial unless the costs make it so many times slower.
constexpr double hopeless = 3;
/// The costs count no spills, so a register of bytes must seem so many times faster to be chosen.
constexpr double crowding = 1.5;
/// Lanes that part in so many ways seldom run together, and their masks take long to compile.
constexpr unsigned most_ways_to_join = 128;

plan with_lanes(unsigned lanes, bool span_rows) {
  return {.lanes = static_cast<std::uint8_t>(lanes), .lanes_span_rows = span_rows};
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

/// Those along rows, and those that lie together in records already.
DenseSet<const Instruction*> transposed_accesses(kernel& subject) {
  DenseSet<const Instruction*> found = row_accesses(subject);
  spmd::control_flow flow(*subject.body, spmd::control_flow::form::as_it_stands);
  const spmd::divergence& shapes = *divergence_of(subject, 0);
  record_pieces pieces;
  pieces.find(flow, shapes, field_groups(flow, shapes, subject.model.cpu->widest_step));
  for (const Instruction& each : instructions(*subject.body))
    if (pieces.of(each)) found.insert(&each);
  return found;
}

/// The cheapest way to cover a row or a group, and then its rivals in no order of cost.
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

  const DenseSet<const Instruction*> in_pieces = transposed_accesses(subject);
  const cost one = estimate(flow, usual, model, in_pieces);
  std::multimap<double, plan> times{{one.scalar, plan{}}};
  const auto consider = [&](unsigned lanes, bool span_rows, double handicap = 1) {
    const plan candidate = with_lanes(lanes, span_rows);
    const cost found = estimate(flow, {subject, candidate}, model, in_pieces);
    const std::uint64_t covered = span_rows ? items : row;
    const double idle = covered == 0 ? 1 : double(alignTo(covered, lanes)) / covered;
    times.emplace((found.serial + (found.vector - found.serial) * idle) * handicap *
                      (lanes > native ? model.several_registers : 1),
                  candidate);
  };
  for (unsigned lanes = native * vectors_in_flight(*subject.body, one, model);
       lanes >= fewest_lanes; lanes /= 2) {
    consider(lanes, false);
    if (row % lanes == 0 && lanes <= 2 * fewest_lanes) break;
  }
  // A table's shuffles cost the same for a whole register of bytes as for a few.
  if (const unsigned bytes = model.vector_bits / 8;
      any_of(instructions(*subject.body), [&](const Instruction& each) {
        return byte_table_of(each, *divergence_of(subject, 0), model, bytes).has_value();
      }))
    consider(bytes, false, crowding);
  if (usual.grouped && items > row && row < native)
    consider(std::clamp<unsigned>(PowerOf2Ceil(items), fewest_lanes, native), true);
  const auto [best_time, best] = *times.begin();
  const plan vector = best.lanes != 1 ? best : std::next(times.begin())->second;
  const std::uint64_t covered = vector.lanes_span_rows ? items : row;

  // The costs know little of caches and of how often lanes part, so a timer is to judge these.
  std::vector<plan> ranked{best};
  const auto offer = [&](unsigned lanes, bool span_rows) {
    const plan other = with_lanes(lanes, span_rows);
    if (!is_contained(ranked, other)) ranked.push_back(other);
  };
  const auto offer_lanes = [&](unsigned lanes) {
    if (lanes >= native / 2 && lanes >= fewest_lanes && lanes <= most_lanes &&
        (covered == 0 || lanes <= covered))
      offer(lanes, vector.lanes_span_rows);
  };
  offer(vector.lanes, vector.lanes_span_rows);
  if (one.scalar < hopeless * best_time) offer(1, false);
  if (vector.lanes > native || one.serial != 0) offer_lanes(vector.lanes / 2);
  offer_lanes(2 * vector.lanes);
  if (walks_columns(subject) || vector.lanes == native) offer_lanes(4 * vector.lanes);
  return ranked;
}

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
  const bool keeps_kind = lanes_may_change_bits(subject);
  erase_if(ranked, [&](const plan& other) {
    return (keeps_kind && (other.lanes == 1) != is_scalar) ||
           (other.lanes != 1 && !variables_fit(subject, other));
  });
  return ranked;
}

} // namespace

bool sub_groups_cooperate(const Function& body) {
  return any_of(instructions(body), [&](const Instruction& instruction) {
    // Code from CUDA marks what a warp passes round with no barrier as volatile.
    if (const Value* pointer = getLoadStorePointerOperand(&instruction))
      return instruction.isVolatile() && may_come_from(pointer, body, {origin::place::local});
    const std::optional<builtin> which = builtin_of(instruction);
    return which == builtin::sub_group_barrier ||
           (which && effect_of(*which) == builtin_effect::exchange);
  });
}

void note_obstacle(const kernel& subject, const std::exception& reason) {
  log::note(log::topic::jit, subject.image.display_name, " is not vectorised because ",
            reason.what());
}

bool lanes_may_change_bits(const kernel& subject) {
  return any_of(instructions(*subject.body), [](const Instruction& each) {
    return maths_name(each) || (isa<FPMathOperator>(each) && each.getFastMathFlags().any());
  });
}

std::vector<plan> rank_lanes(kernel& subject) try {
  if (subject.kind == image::kind::single_task) return {plan{}};
  return rank_vector_plans(subject);
} catch (const obstacle& reason) {
  note_obstacle(subject, reason);
  return {plan{}};
}

plan nearest_lanes(kernel& subject, const plan& wanted) try {
  if (wanted.lanes == 1 || subject.kind == image::kind::single_task) return {};
  require_vectors(subject);
  const plan fitted = nearest_to(subject, wanted);
  require_room(subject, fitted);
  return fitted;
} catch (const obstacle& reason) {
  note_obstacle(subject, reason);
  return {};
}

} // namespace falx::jit::cpu
