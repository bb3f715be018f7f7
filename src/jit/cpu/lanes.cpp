#include "jit/cpu/lanes.hpp"

#include "jit/core/builtins.hpp"
#include "jit/cpu/cost.hpp"
#include "jit/cpu/private_memory.hpp"
#include "support/settings.hpp"

#include <llvm/IR/InstIterator.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr unsigned largest_interleaved_body = 500;
/// What a vector's private variables may take of a thread's stack.
constexpr std::uint64_t most_private_bytes = 1 << 20;

std::optional<unsigned> lanes_from_setting() {
  const auto lanes = settings::choice("FALX_CPU_LANES", {"1", "4", "8", "16", "32", "64"});
  return lanes ? std::optional(std::stoul(std::string(*lanes))) : std::nullopt;
}

bool sub_groups_cooperate(const Function& body) {
  return any_of(instructions(body), [](const Instruction& instruction) {
    const std::optional<builtin> which = builtin_of(instruction);
    return which == builtin::sub_group_barrier ||
           (which && effect_of(*which) == builtin_effect::exchange);
  });
}

/// Several vectors in flight hide latency, until they run out of registers. `one` is for one.
unsigned vectors_in_flight(const Function& body, const cost& one, const vector_unit& unit) {
  if (body.getInstructionCount() > largest_interleaved_body || 2 * one.serial > one.vector)
    return 1;
  const unsigned registers = unit.has_masks ? 32 : 16;
  if (one.chain_registers == 0) return 2;
  return 4 * one.chain_registers <= registers ? 4 : 2 * one.chain_registers <= registers ? 2 : 1;
}

/// Takes the fastest of a few ways to cover a row, or a group, with at most `most` lanes.
void choose_by_cost(Function& body, const vector_unit& unit, unsigned most, plan& into) {
  const auto [width, height, depth] = into.local_size;
  const std::uint64_t row = into.grouped ? width : into.longest_row;
  const std::uint64_t items = row * height * depth;
  const unsigned native = unit.bits / 32;
  std::optional<double> least;
  plan candidate = into;
  const auto consider = [&](unsigned lanes, bool flat) {
    candidate.lanes = lanes;
    candidate.flat = flat;
    const cost found = estimate(body, candidate, unit);
    const std::uint64_t covered = flat ? items : row;
    const double idle = covered == 0 ? 1 : double(alignTo(covered, lanes)) / covered;
    // Lanes beyond one register gain what the model does not see.
    const double time =
        (found.serial + (found.vector - found.serial) * idle) * (lanes > native ? 0.9 : 1);
    if (time >= least.value_or(found.scalar)) return;
    least = time;
    into = candidate;
  };
  for (unsigned lanes = most; lanes >= 4; lanes /= 2) {
    consider(lanes, false);
    if (row % lanes == 0 && lanes <= 8) break;
  }
  if (into.grouped && items > row && row < native)
    consider(std::clamp<unsigned>(PowerOf2Ceil(items), 4, native), true);
  if (!least) throw obstacle("one work-item at a time is likely to be faster");
}

} // namespace

bool scalar_code_is_wanted() { return lanes_from_setting() == 1; }

void choose_lanes(Function& body, const vector_unit& unit, plan& into) {
  const std::optional<unsigned> forced = lanes_from_setting();
  if (forced == 1) throw obstacle("FALX_CPU_LANES is 1");
  const auto [width, height, depth] = into.local_size;
  const std::uint64_t items = into.grouped ? std::uint64_t{width} * height * depth : 0;
  if (items == 1) throw obstacle("its work-groups have one work-item");

  if (sub_groups_cooperate(body)) {
    into.lanes = into.sub_group_size;
    if (into.lanes < 4) throw obstacle("its sub-groups have fewer than four work-items");
    into.flat = !into.is_aligned();
  } else if (forced) {
    into.lanes = *forced;
    into.flat = into.grouped && into.dimensions > 1 && width != 0 && 2 * width <= into.lanes;
  } else {
    into.lanes = unit.bits / 32;
    choose_by_cost(body, unit,
                   into.lanes * vectors_in_flight(body, estimate(body, into, unit), unit), into);
  }
  if (private_bytes(body) * into.lanes > most_private_bytes)
    throw obstacle("its private variables take ", private_bytes(body), " bytes");
}

} // namespace falx::jit::cpu
