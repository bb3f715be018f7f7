// What a command does, as plain data that is ready to run.
#pragma once

#include "abi/cpu_kernel.hpp"
#include "adapters/common/operations.hpp"
#include "adapters/cpu/pool/seat.hpp"

#include <ur_falx.h>

#include <variant>

namespace falx::cpu {

struct launch_task {
  const abi::cpu_kernel* code;
  pace* history;
  std::span<const std::byte> closure;
  abi::launch_block block;
  /// Of stack.
  std::uint64_t frame_bytes = 0;
};

class plan;

struct replay_task {
  const plan* graph;
  /// One for each command of the plan, or null.
  ur_falx_interval_t* times;
};

using task = std::variant<std::monostate, launch_task, adapter::copy_operation,
                          adapter::fill_operation, replay_task>;

/// The room that a copy of the task's closure or pattern takes, with what aligning it may skip.
std::size_t payload_bytes(const task& subject);
/// Makes that copy in `storage`, which is aligned to abi::max_alignment, and points the task there.
void move_payload(task& subject, std::byte* storage);

void perform(const task& subject, seat& runner) noexcept;

/// Whether both are launches, and abi::joins_the_next holds of them.
bool joins(const task& earlier, const task& later);
/// Runs all of such launches on one tile of their range, and then on the next.
void perform_in_tiles(std::span<const launch_task* const> launches, seat& runner) noexcept;

} // namespace falx::cpu
