// How a command takes its turn with its buffers.
#pragma once

#include "runtime/buffers/accessor_impl.hpp"
#include "runtime/scheduler/schedule.hpp"

#include <algorithm>

namespace falx::runtime {

/// Locks a command's buffers while it is ordered, so that all threads agree on who came first.
class buffer_locks {
public:
  buffer_locks(std::span<const requirement> requirements, std::pmr::memory_resource* arena)
      : locked_(arena) {
    locked_.reserve(requirements.size());
    for (const requirement& each : requirements) locked_.push_back(&each.memory());
    std::ranges::sort(locked_);
    locked_.erase(std::ranges::unique(locked_).begin(), locked_.end());
    for (storage* each : locked_) each->mutex().lock();
  }
  buffer_locks(const buffer_locks&) = delete;
  buffer_locks& operator=(const buffer_locks&) = delete;
  ~buffer_locks() {
    for (storage* each : locked_) each->mutex().unlock();
  }

private:
  std::pmr::vector<storage*> locked_;
};

inline void add_conflicts(std::span<const requirement> needed, fence_list& earlier) {
  for (const requirement& each : needed) each.memory().add_conflicts(each.access, earlier);
}

/// Schedules the command, and the transfers that it needs. `earlier` holds its conflicts.
inline fence schedule_with(std::span<const requirement> needed, stream& on, command&& next,
                           fence_list& earlier) {
  for (const requirement& each : needed) each.memory().add_transfers(each.access, &on, earlier);
  fence end = schedule(on, std::move(next), earlier);
  for (const requirement& each : needed) each.memory().record(each.access, &on, end);
  return end;
}

} // namespace falx::runtime
