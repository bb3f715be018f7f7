#include "footprint/dependence.hpp"

#include <algorithm>

namespace falx {
namespace {

bool lie_apart(const placed_touch& one, const placed_touch& other) {
  if (one.home != 0 && other.home != 0 && one.home != other.home) return true;
  const auto left = one.bytes ? one.bytes->whole() : std::nullopt;
  const auto right = other.bytes ? other.bytes->whole() : std::nullopt;
  return left && right && (left->high < right->low || right->high < left->low);
}

/// What is reached for one value of the ids from `first_id` on.
std::optional<interval> cell_of(reach all, std::size_t first_id) {
  std::fill(all.steps.begin() + static_cast<std::ptrdiff_t>(first_id), all.steps.end(), 0);
  return all.whole();
}

/// Whether the two meet only where the ids from `first_id` on are equal. That is so if they step
/// alike, and each step clears all that the shorter steps span.
bool meet_only_themselves(const placed_touch& one, const placed_touch& other, const per_id& counts,
                          std::size_t first_id) {
  std::vector<std::pair<__int128, std::int64_t>> steps;
  for (std::size_t id = first_id; id < counts.size(); ++id) {
    if (counts[id] == 1) continue;
    if (!one.bytes || !other.bytes || one.bytes->steps[id] != other.bytes->steps[id]) return false;
    const __int128 step = one.bytes->steps[id];
    steps.emplace_back(std::max(step, -step), counts[id]);
  }
  if (steps.empty()) return true;
  const auto left = cell_of(*one.bytes, first_id);
  const auto right = cell_of(*other.bytes, first_id);
  if (!left || !right) return false;
  __int128 span = __int128{std::max(left->high, right->high)} - std::min(left->low, right->low) + 1;
  std::ranges::sort(steps);
  for (const auto& [step, count] : steps) {
    if (step < span) return false;
    span += step * (count - 1);
  }
  return true;
}

} // namespace

dependence dependence_between(std::span<const placed_touch> earlier,
                              std::span<const placed_touch> later, const per_id& counts) {
  dependence found = dependence::none;
  for (const placed_touch& one : earlier)
    for (const placed_touch& other : later) {
      if ((!one.writes && !other.writes) || lie_apart(one, other)) continue;
      if (meet_only_themselves(one, other, counts, 0))
        found = std::max(found, dependence::own_item);
      else if (meet_only_themselves(one, other, counts, first_group_id))
        found = dependence::own_group;
      else
        return dependence::any;
    }
  return found;
}

} // namespace falx
