#pragma once

#include "runtime/buffers/accessor_impl.hpp"

#include <algorithm>

namespace falx::runtime {

/// Locks a command's buffers while it is ordered, so that all threads agree on who came first.
class buffer_use {
public:
  buffer_use(std::span<const requirement> requirements, std::pmr::memory_resource* arena)
      : requirements_(requirements), locked_(arena) {
    locked_.reserve(requirements.size());
    for (const requirement& each : requirements) locked_.push_back(&each.memory());
    std::ranges::sort(locked_);
    locked_.erase(std::ranges::unique(locked_).begin(), locked_.end());
    for (storage* each : locked_) each->mutex().lock();
  }
  buffer_use(const buffer_use&) = delete;
  buffer_use& operator=(const buffer_use&) = delete;
  ~buffer_use() {
    for (storage* each : locked_) each->mutex().unlock();
  }

  void add_conflicts(fence_list& earlier) const {
    for (const requirement& each : requirements_) each.memory().add_conflicts(each.access, earlier);
  }
  void add_transfers(stream* on, fence_list& earlier) const {
    for (const requirement& each : requirements_)
      each.memory().add_transfers(each.access, on, earlier);
  }
  void record(stream* on, const fence& end) const {
    for (const requirement& each : requirements_) each.memory().record(each.access, on, end);
  }

private:
  std::span<const requirement> requirements_;
  std::pmr::vector<storage*> locked_;
};

} // namespace falx::runtime
