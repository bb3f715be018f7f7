#include "adapters/level_zero/signals.hpp"

namespace falx::adapter::level_zero {

const signal& signal_pool::make_signal() {
  constexpr std::uint32_t block_size = 256;
  if (all_.size() == blocks_.size() * block_size) {
    const counter_based_events counters{.value = for_immediate_lists};
    const ze_event_pool_desc_t description{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                           counter_based_ ? &counters : nullptr,
                                           ZE_EVENT_POOL_FLAG_HOST_VISIBLE, block_size};
    blocks_.push_back(
        {FALX_ZE_MAKE(event_pool, zeEventPoolCreate, context_, &description, 1, &device_),
         allocate_visible(context_, sizeof(std::uint64_t) * 2 * block_size)});
  }
  const std::uint32_t index = all_.size() % block_size;
  const ze_event_desc_t description{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, index,
                                    ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
  return all_.emplace_back(
      signal{FALX_ZE_MAKE(event, zeEventCreate, blocks_.back().events.get(), &description),
             static_cast<std::uint64_t*>(blocks_.back().stamps.get()) + 2 * index});
}

std::shared_ptr<const signal> signal_pool::take() {
  std::unique_lock lock(mutex_);
  if (unused_.empty()) unused_.push_back(&make_signal());
  const signal* taken = unused_.back();
  unused_.pop_back();
  lock.unlock();
  return {taken, [this](const signal* done) {
            // A counter-based event moves on to its next command without a reset.
            if (!counter_based_ &&
                FALX_ZE_TRY(zeEventHostReset, done->handle.get()) != ZE_RESULT_SUCCESS)
              return;
            const std::lock_guard relock(mutex_);
            unused_.push_back(done);
          }};
}

} // namespace falx::adapter::level_zero
