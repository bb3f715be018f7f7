#include "adapters/common/replay_times.hpp"

#include "adapters/common/queue.hpp"

#include <algorithm>

namespace falx::adapter {

std::span<const ur_falx_interval_t> replay_times::commands(event& whole) {
  whole.wait();
  const std::lock_guard lock(mutex_);
  if (!known_) commands_ = read();
  known_ = true;
  return commands_;
}

std::uint64_t replay_times::time(event& whole, ur_profiling_info_t moment) {
  if (moment == UR_PROFILING_INFO_COMMAND_QUEUED || moment == UR_PROFILING_INFO_COMMAND_SUBMIT)
    return submitted;
  const auto all = commands(whole);
  if (all.empty()) return submitted;
  return moment == UR_PROFILING_INFO_COMMAND_START
             ? std::ranges::min(all, {}, &ur_falx_interval_t::start).start
             : std::ranges::max(all, {}, &ur_falx_interval_t::end).end;
}

} // namespace falx::adapter
