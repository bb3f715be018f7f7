#include "adapters/cpu/commands/task.hpp"

#include "adapters/cpu/commands/plan.hpp"
#include "adapters/cpu/memory.hpp"
#include "adapters/cpu/pool/team.hpp"
#include "adapters/cpu/pool/threads.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::cpu {
namespace {

using adapter::copy_operation;
using adapter::fill_operation;

template <class Task> auto payload_of(Task& subject) {
  auto* launch = std::get_if<launch_task>(&subject);
  auto* fill = std::get_if<fill_operation>(&subject);
  return launch ? &launch->closure : fill ? &fill->pattern : nullptr;
}

/// No type is aligned to more than its size.
std::size_t alignment_for(std::size_t bytes) {
  return std::clamp<std::size_t>(std::bit_floor(bytes), abi::max_alignment, page_bytes);
}

void run_kernel(const void* data, std::uint64_t first, std::uint64_t last, seat& runner) noexcept {
  const auto& launch = *static_cast<const launch_task*>(data);
  const abi::cpu_kernel& code = *launch.code;
  void* const memory = runner.workspace.reserve(abi::workspace_bytes(code, launch.block),
                                                abi::accessors_offset(code));
  const auto call = [&] { code.run(&launch.block, launch.closure.data(), first, last, memory); };
  if (memory && launch.frame_bytes <= largest_ordinary_frame)
    call();
  else if (!memory || !runner.side_stack.run(launch.frame_bytes, call))
    runner.current.owner->starved = true;
}

template <class T> std::uint64_t volume(const T (&sizes)[3]) {
  return std::uint64_t{sizes[0]} * sizes[1] * sizes[2];
}

std::uint64_t units_of(const launch_task& launch) {
  if (launch.code->grouped == abi::grouped_as_grid) return volume(launch.block.grid);
  return volume(launch.code->grouped ? launch.block.group_count : launch.block.global_size);
}

std::uint64_t items_in_a_unit(const launch_task& launch) {
  return launch.code->grouped ? volume(launch.block.local_size) : 1;
}

void run_tiles(const void* data, std::uint64_t first, std::uint64_t last, seat& runner) noexcept {
  // With a few arrays of doubles, so many work-items stay within any core's second-level cache.
  constexpr std::uint64_t tile_items = 4096;
  const auto launches = *static_cast<const std::span<const launch_task* const>*>(data);
  const std::uint64_t tile =
      std::max<std::uint64_t>(tile_items / items_in_a_unit(*launches.front()), 1);
  for (; first < last; first += tile)
    for (const launch_task* each : launches)
      run_kernel(each, first, std::min(first + tile, last), runner);
}

void run(const launch_task& launch, seat& runner) {
  const abi::cpu_kernel& code = *launch.code;
  const std::uint64_t units = units_of(launch);
  const auto items_per_unit = static_cast<float>(items_in_a_unit(launch));
  // Reading the clock would take longer than so few instructions.
  constexpr float few_instructions = 4096;
  if (code.item_cost != 0 && items_per_unit * units * code.item_cost < few_instructions) {
    run_kernel(&launch, 0, units, runner);
    return;
  }
  // Whole vectors, unless that would leave threads without work.
  const std::uint64_t grain =
      code.grouped ? 1 : std::clamp<std::uint64_t>(units / runner.home.size(), 1, code.lanes);
  const bool backwards =
      code.grouped != abi::grouped_as_grid && (launch.block.flags & abi::runs_backwards) != 0;
  runner.spread({run_kernel, &launch, units, grain, false, backwards}, *launch.history,
                items_per_unit);
}

/// Calls `step(row, offset, count)` for the bytes `first` to `last` of rows of `width` bytes.
template <class Step>
void for_each_row(std::size_t width, std::uint64_t first, std::uint64_t last, Step step) {
  for (std::size_t row = first / width, offset = first % width; first < last; ++row, offset = 0) {
    const std::size_t count = std::min(width - offset, last - first);
    step(row, offset, count);
    first += count;
  }
}

void copy_bytes(const void* data, std::uint64_t first, std::uint64_t last, seat&) noexcept {
  const auto& copy = *static_cast<const copy_operation*>(data);
  for_each_row(
      copy.width, first, last, [&](std::size_t row, std::size_t offset, std::size_t count) {
        const auto place = [&](adapter::pitches pitch) {
          return row / copy.height * pitch.slice + row % copy.height * pitch.row + offset;
        };
        std::memmove(static_cast<std::byte*>(copy.to) + place(copy.to_pitch),
                     static_cast<const std::byte*>(copy.from) + place(copy.from_pitch), count);
      });
}

void repeat(std::byte* to, std::size_t count, std::span<const std::byte> pattern) {
  if (pattern.size() == 1) {
    std::memset(to, std::to_integer<int>(pattern[0]), count);
    return;
  }
  // The block that is copied doubles for as long as it stays in the first-level cache.
  constexpr std::size_t largest_block = 8 << 10;
  std::memcpy(to, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(), block = done; done < count;) {
    const std::size_t step = std::min(block, count - done);
    std::memcpy(to + done, to, step);
    done += step;
    if (block < largest_block) block = done;
  }
}

void fill_bytes(const void* data, std::uint64_t first, std::uint64_t last, seat&) noexcept {
  const auto& fill = *static_cast<const fill_operation*>(data);
  for_each_row(
      fill.width, first, last, [&](std::size_t row, std::size_t offset, std::size_t count) {
        repeat(static_cast<std::byte*>(fill.to) + row * fill.pitch + offset, count, fill.pattern);
      });
}

void move_memory(const work& what, seat& runner) {
  constexpr std::size_t too_few_to_share = 64 << 10;
  constexpr float ticks_per_byte = 1.0F / 16;
  if (what.units <= too_few_to_share) {
    what.run(what.data, 0, what.units, runner);
    return;
  }
  pace typical(ticks_per_byte);
  runner.spread(what, typical);
}

void run(const copy_operation& copy, seat& runner) {
  const std::size_t bytes = copy.width * copy.height * copy.depth;
  const auto to = reinterpret_cast<std::uintptr_t>(copy.to);
  const auto from = reinterpret_cast<std::uintptr_t>(copy.from);
  const bool overlaps = copy.linear() && std::max(to, from) - std::min(to, from) < bytes;
  move_memory({copy_bytes, &copy, bytes, overlaps ? bytes : page_bytes}, runner);
}

void run(const fill_operation& fill, seat& runner) {
  const std::size_t period = fill.pattern.size();
  move_memory({fill_bytes, &fill, fill.width * fill.height,
               std::max<std::size_t>(page_bytes / period, 1) * period},
              runner);
}

void run(const replay_task& replay, seat& runner) { replay.graph->run(runner, replay.times); }

void run(std::monostate, seat&) {}

} // namespace

std::size_t payload_bytes(const task& subject) {
  const auto* payload = payload_of(subject);
  return payload ? payload->size() + alignment_for(payload->size()) - abi::max_alignment : 0;
}

void move_payload(task& subject, std::byte* storage) {
  if (auto* payload = payload_of(subject)) {
    storage += -reinterpret_cast<std::uintptr_t>(storage) & (alignment_for(payload->size()) - 1);
    std::copy(payload->begin(), payload->end(), storage);
    *payload = {storage, payload->size()};
  }
}

bool joins(const task& earlier, const task& later) {
  const auto* one = std::get_if<launch_task>(&earlier);
  const auto* other = std::get_if<launch_task>(&later);
  return one && other && (one->block.flags & abi::joins_the_next) != 0 &&
         ((one->block.flags | other->block.flags) & abi::has_lost_its_groups) == 0 &&
         units_of(*one) == units_of(*other);
}

void perform_in_tiles(std::span<const launch_task* const> launches, seat& runner) noexcept {
  const launch_task& first = *launches.front();
  std::uint64_t grain = 1;
  float ticks_per_item = 0;
  for (const launch_task* each : launches) {
    if (!each->code->grouped) grain = std::max<std::uint64_t>(grain, each->code->lanes);
    ticks_per_item += each->history->ticks_per_item();
  }
  pace together(ticks_per_item);
  runner.spread({run_tiles, &launches, units_of(first), grain}, together,
                static_cast<float>(items_in_a_unit(first)));
}

void perform(const task& subject, seat& runner) noexcept {
  std::visit([&](const auto& alternative) { run(alternative, runner); }, subject);
}

} // namespace falx::cpu
