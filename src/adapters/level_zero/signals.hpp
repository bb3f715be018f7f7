// Level Zero's events, which are slow to make and so are used again and again.
#pragma once

#include "adapters/level_zero/driver.hpp"

#include <deque>
#include <mutex>

namespace falx::adapter::level_zero {

struct signal {
  /// Whether it was signalled within the time.
  bool wait(std::uint64_t timeout) const {
    return has_finished(FALX_ZE_TRY(zeEventHostSynchronize, handle.get(), timeout),
                        "zeEventHostSynchronize");
  }

  owned<ze_event_handle_t> handle;
  /// Where a device may write the ticks at a command's start and end.
  std::uint64_t* stamps = nullptr;
};

/// The signals of one device in one context. Thread-safe.
class signal_pool {
public:
  signal_pool(ze_context_handle_t context, ze_device_handle_t device, bool counter_based)
      : context_(context), device_(device), counter_based_(counter_based) {}

  /// Whoever appends a command that refers to the signal holds it until the command has finished.
  std::shared_ptr<const signal> take();

private:
  struct block {
    owned<ze_event_pool_handle_t> events;
    std::shared_ptr<void> stamps;
  };

  const signal& make_signal();

  ze_context_handle_t context_;
  ze_device_handle_t device_;
  const bool counter_based_;
  std::mutex mutex_;
  std::vector<block> blocks_;
  std::deque<signal> all_;
  std::vector<const signal*> unused_;
};

} // namespace falx::adapter::level_zero
