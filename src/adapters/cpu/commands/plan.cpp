#include "adapters/cpu/commands/plan.hpp"

#include "adapters/common/device.hpp"
#include "adapters/cpu/pool/team.hpp"

#include <algorithm>

namespace falx::cpu {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

struct chains {
  /// For each task, the next of its chain.
  std::vector<std::uint32_t> next;
  /// For each level, the first task of each chain.
  std::vector<std::vector<std::uint32_t>> heads;
};

chains find_chains(std::span<const std::span<const std::uint32_t>> predecessors) {
  const std::size_t count = predecessors.size();
  std::vector<std::uint32_t> successor_count(count), level(count);
  for (const auto& earlier : predecessors)
    for (const std::uint32_t index : earlier) ++successor_count[index];

  chains found{std::vector(count, none)};
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto earlier = predecessors[index];
    if (earlier.size() == 1 && successor_count[earlier[0]] == 1) {
      found.next[earlier[0]] = index;
      level[index] = level[earlier[0]];
      continue;
    }
    for (const std::uint32_t other : earlier)
      level[index] = std::max(level[index], level[other] + 1);
    if (level[index] == found.heads.size()) found.heads.emplace_back();
    found.heads[level[index]].push_back(index);
  }
  return found;
}

} // namespace

struct plan::level_run {
  const plan& whole;
  std::size_t first_chain;
  ur_falx_interval_t* times;

  static void run(const void* data, std::uint64_t first, std::uint64_t last,
                  seat& runner) noexcept {
    const auto& [whole, first_chain, times] = *static_cast<const level_run*>(data);
    whole.run_chains(first_chain + first, first_chain + last, runner, times);
  }
};

plan::plan(std::span<const std::span<const std::uint32_t>> predecessors)
    : step_of_(predecessors.size()) {
  const chains found = find_chains(predecessors);
  steps_.reserve(predecessors.size());
  for (const std::vector<std::uint32_t>& heads : found.heads) {
    levels_.emplace_back(chain_starts_.size(), heads.size(),
                         heads.size() > 1 ? &histories_.emplace_back() : nullptr);
    for (const std::uint32_t head : heads) {
      chain_starts_.push_back(steps_.size());
      for (std::uint32_t index = head; index != none; index = found.next[index]) {
        step_of_[index] = steps_.size();
        steps_.push_back({.index = index, .is_followed = found.next[index] != none});
      }
    }
  }
  chain_starts_.push_back(steps_.size());
}

void plan::set(std::uint32_t index, const task& action) {
  step& place = steps_[step_of_[index]];
  place.payload.resize((payload_bytes(action) + sizeof(payload_line) - 1) / sizeof(payload_line));
  place.action = action;
  move_payload(place.action, reinterpret_cast<std::byte*>(place.payload.data()));
}

void plan::run(seat& runner, ur_falx_interval_t* times) const {
  if (constexpr std::size_t soon_over = 64; steps_.size() > soon_over)
    runner.home.step_away(runner);
  for (const level& each : levels_) {
    const level_run shared{*this, each.first_chain, times};
    if (each.history)
      runner.spread({level_run::run, &shared, each.chain_count, 1, true}, *each.history);
    else
      level_run::run(&shared, 0, 1, runner);
  }
}

std::size_t plan::run_in_tiles(std::size_t first, seat& runner) const {
  std::array<const launch_task*, 16> launches;
  std::size_t count = 1;
  while (count < launches.size() && steps_[first + count - 1].is_followed &&
         joins(steps_[first + count - 1].action, steps_[first + count].action))
    ++count;
  if (count == 1) return 0;
  for (std::size_t index = 0; index < count; ++index)
    launches[index] = std::get_if<launch_task>(&steps_[first + index].action);
  perform_in_tiles(std::span(launches).first(count), runner);
  return count;
}

void plan::run_chains(std::size_t first, std::size_t last, seat& runner,
                      ur_falx_interval_t* times) const {
  std::uint64_t moment = times ? adapter::host_time() : 0;
  for (std::size_t at = chain_starts_[first]; at < chain_starts_[last]; ++at) {
    if (const std::size_t joined = times ? 0 : run_in_tiles(at, runner)) {
      at += joined - 1;
      continue;
    }
    perform(steps_[at].action, runner);
    if (!times) continue;
    const std::uint64_t start = std::exchange(moment, adapter::host_time());
    times[steps_[at].index] = {start, moment};
  }
}

} // namespace falx::cpu
