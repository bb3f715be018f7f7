#include "jit/cpu/lanes.hpp"

#include "jit/core/builtins.hpp"
#include "jit/cpu/private_memory.hpp"
#include "support/settings.hpp"

#include <llvm/IR/InstIterator.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr unsigned most_lanes = 64;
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

unsigned preferred_lanes(const Function& body, const vector_unit& unit) {
  const unsigned native = unit.bits / 32;
  return body.getInstructionCount() > 800 ? native : 2 * native;
}

} // namespace

void choose_lanes(Function& body, const vector_unit& unit, plan& into) {
  const std::optional<unsigned> forced = lanes_from_setting();
  if (forced == 1) throw obstacle("FALX_CPU_LANES is 1");
  const auto [width, height, depth] = into.local_size;
  const std::uint64_t items = into.grouped ? std::uint64_t{width} * height * depth : 0;
  if (items == 1) throw obstacle("its work-groups have one work-item");

  const bool cooperate = sub_groups_cooperate(body);
  unsigned lanes = forced.value_or(std::min(preferred_lanes(body, unit), most_lanes));
  const unsigned native = unit.bits / 32;
  if (items != 0 && !forced) {
    lanes = std::clamp<std::uint64_t>(PowerOf2Ceil(items), 4, lanes);
    // Neighbours along axis 0 tend to be neighbours in memory.
    while (lanes > native && width % lanes != 0 && width < 4 * lanes) lanes /= 2;
  }
  if (cooperate) lanes = into.sub_group_size;
  if (lanes < 4) throw obstacle("its sub-groups have fewer than four work-items");
  if (private_bytes(body) * lanes > most_private_bytes)
    throw obstacle("its private variables take ", private_bytes(body), " bytes");

  into.lanes = lanes;
  into.flat = into.grouped && into.dimensions > 1 &&
              (cooperate ? width == 0 || width % lanes != 0 : width != 0 && 2 * width <= lanes);
}

} // namespace falx::jit::cpu
