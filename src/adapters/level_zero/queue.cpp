#include "adapters/level_zero/queue.hpp"

#include "adapters/level_zero/program.hpp"
#include "adapters/spirv/transfers.hpp"

#include <cstring>

namespace falx::adapter::level_zero {

/// The commands of one operation. It holds the queue's lock.
class queue::sequence {
public:
  sequence(queue& owner, const submission& order)
      : queue_(owner), order_(order),
        is_timed_(order.wants_event &&
                  (owner.profiles() || order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP)) {
    std::vector<std::shared_ptr<const signal>> waits;
    for (auto* const handle : order.waits) {
      auto& earlier = static_cast<event&>(*handle);
      if (earlier.source.get() == &owner) continue;
      // A signal belongs to one context and one device.
      if (&earlier.home() != owner.home.get() ||
          (earlier.source && earlier.source->target.get() != owner.target.get()))
        earlier.wait();
      else
        waits.push_back(earlier.awaited());
    }
    lock_ = std::unique_lock(owner.mutex);
    owner.return_loans();
    list_ = owner.open_list();
    if (order.wants_event) done_ = owner.owner().signals(*owner.target).take();
    for (const auto& awaited : waits) {
      auto* handle = awaited->handle.get();
      owner.held_.push_back(awaited);
      add([&](ze_event_handle_t) { FALX_ZE(zeCommandListAppendWaitOnEvents, list_, 1, &handle); });
    }
    if (!is_timed_) return;
    submitted_ = owner.gpu().ticks();
    // The device writes into the signal's memory even if the operation fails from here on.
    owner.held_.push_back(done_);
    add([&](ze_event_handle_t) { stamp(0, nullptr); });
  }

  void launch(const launch_operation& operation) {
    add_last([&](ze_event_handle_t done) {
      static_cast<kernel*>(operation.code)
          ->append(list_, *queue_.target, operation, done, queue_.held_);
    });
  }

  void copy(const copy_operation& box) {
    const auto fits = [&](pitches step) { return std::max(step.row, step.slice) <= UINT32_MAX; };
    if (box.linear())
      return add_last([&](ze_event_handle_t done) {
        FALX_ZE(zeCommandListAppendMemoryCopy, list_, box.to, box.from, box.width, done, 0,
                nullptr);
      });
    if (!fits(box.to_pitch) || !fits(box.from_pitch) ||
        std::max({box.width, box.height, box.depth}) > UINT32_MAX)
      return spirv::copy_by_rows(box, *this);
    const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
    const ze_copy_region_t region{
        0, 0, 0, narrow(box.width), narrow(box.height), narrow(box.depth)};
    add_last([&](ze_event_handle_t done) {
      FALX_ZE(zeCommandListAppendMemoryCopyRegion, list_, box.to, &region, box.to_pitch.row,
              box.to_pitch.slice, box.from, &region, box.from_pitch.row, box.from_pitch.slice, done,
              0, nullptr);
    });
  }

  void copy(void* to, const void* from, std::size_t size) {
    add([&](ze_event_handle_t) {
      FALX_ZE(zeCommandListAppendMemoryCopy, list_, to, from, size, nullptr, 0, nullptr);
    });
  }

  void fill(void* to, std::span<const std::byte> pattern, std::size_t size) {
    add([&](ze_event_handle_t) {
      FALX_ZE(zeCommandListAppendMemoryFill, list_, to, pattern.data(), pattern.size(), size,
              nullptr, 0, nullptr);
    });
  }

  void upload(void* to, std::span<const std::byte> bytes) {
    const auto kept = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    queue_.held_.push_back(kept);
    copy(to, kept->data(), kept->size());
  }

  void prefetch(const hint_operation& range) {
    add([&](ze_event_handle_t) {
      FALX_ZE(zeCommandListAppendMemoryPrefetch, list_, range.address, range.size);
    });
  }

  ref<adapter::event> submit() {
    // What is held for unsignalled commands stays bounded.
    if (!done_ && queue_.held_.size() >= most_held)
      done_ = queue_.owner().signals(*queue_.target).take();
    if (is_timed_)
      add([&](ze_event_handle_t) { stamp(1, done_->handle.get()); });
    else if (done_ && !has_signalled_)
      barrier(done_->handle.get());
    if (done_) {
      queue_.loans_.push_back({done_, std::exchange(queue_.held_, {})});
      queue_.has_unsignalled_commands_ = false;
    }
    queue_.end_operation();
    if (!order_.wants_event) return {};
    return make<event>(queue_, order_.type, done_, submitted_);
  }

private:
  static constexpr std::size_t most_held = 32;

  void barrier(ze_event_handle_t done) {
    FALX_ZE(zeCommandListAppendBarrier, list_, done, 0, nullptr);
  }

  void stamp(std::size_t which, ze_event_handle_t done) {
    FALX_ZE(zeCommandListAppendWriteGlobalTimestamp, list_, done_->stamps + which, done, 0,
            nullptr);
  }

  /// `append` takes the event that its command is to signal, or null.
  template <class Append> void add(Append append, ze_event_handle_t done = nullptr) {
    queue_.has_unsignalled_commands_ = true;
    if (!queue_.has_ordered_lists_) barrier(nullptr);
    append(done);
  }

  /// For a command that ends the operation, and so can signal by itself.
  template <class Append> void add_last(Append append) {
    has_signalled_ = done_ && !is_timed_;
    add(append, has_signalled_ ? done_->handle.get() : nullptr);
  }

  queue& queue_;
  const submission& order_;
  const bool is_timed_;
  std::unique_lock<std::mutex> lock_;
  ze_command_list_handle_t list_ = nullptr;
  std::shared_ptr<const signal> done_;
  std::uint64_t submitted_ = 0;
  bool has_signalled_ = false;
};

queue::queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
             bool has_ordered_lists)
    : adapter::queue(owner, target_device, queue_flags), has_ordered_lists_(has_ordered_lists) {}

ze_command_queue_desc_t queue::description_of(const device& target, ur_queue_flags_t flags) {
  ze_command_queue_desc_t description{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                      .ordinal = target.engine_group,
                                      .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
  if (flags & UR_QUEUE_FLAG_PRIORITY_LOW)
    description.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW;
  if (flags & UR_QUEUE_FLAG_PRIORITY_HIGH)
    description.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH;
  return description;
}

ref<adapter::event> queue::launch(const launch_operation& operation, const submission& order) {
  sequence commands(*this, order);
  commands.launch(operation);
  return commands.submit();
}

ref<adapter::event> queue::copy(const copy_operation& operation, const submission& order) {
  sequence commands(*this, order);
  commands.copy(operation);
  return commands.submit();
}

ref<adapter::event> queue::fill(const fill_operation& operation, const submission& order) {
  sequence commands(*this, order);
  spirv::fill_by_rows(operation, gpu().longest_fill_pattern, commands);
  return commands.submit();
}

ref<adapter::event> queue::mark(const submission& order) { return sequence(*this, order).submit(); }

ref<adapter::event> queue::hint(const hint_operation& operation, const submission& order) {
  const auto block = home->allocations().find(operation.address);
  sequence commands(*this, order);
  if (operation.advice == 0 && block && block->entry.type == UR_USM_TYPE_SHARED)
    commands.prefetch(operation);
  return commands.submit();
}

void queue::return_loans() {
  while (!loans_.empty() && loans_.front().done->wait(at_once)) loans_.pop_front();
}

std::shared_ptr<const signal> queue::last_signal() {
  std::unique_lock lock(mutex);
  if (has_unsignalled_commands_) {
    lock.unlock();
    return static_cast<event&>(*mark({UR_COMMAND_EVENTS_WAIT, {}, true})).awaited();
  }
  return_loans();
  std::shared_ptr<const signal> newest = loans_.empty() ? nullptr : loans_.back().done;
  lock.unlock();
  flush();
  return newest;
}

void queue::finish() {
  if (const auto last = last_signal()) last->wait(for_ever);
}

bool queue::idle() {
  const auto last = last_signal();
  return !last || last->wait(at_once);
}

immediate_queue::immediate_queue(context& owner, device& target_device,
                                 ur_queue_flags_t queue_flags, bool in_order)
    : queue(owner, target_device, queue_flags, in_order) {
  ze_command_queue_desc_t description = description_of(target_device, queue_flags);
  if (in_order) description.flags = in_order_queue;
  list_ = FALX_ZE_MAKE(command_list, zeCommandListCreateImmediate, owner.id(), target_device.id,
                       &description);
}

std::uint64_t event::time(ur_profiling_info_t moment) {
  const auto& gpu = static_cast<device&>(*source->target);
  if (moment == UR_PROFILING_INFO_COMMAND_QUEUED || moment == UR_PROFILING_INFO_COMMAND_SUBMIT)
    return gpu.nanoseconds(submitted_);
  wait();
  return gpu.nanoseconds(
      gpu.widen(done_->stamps[moment == UR_PROFILING_INFO_COMMAND_START ? 0 : 1], submitted_));
}

} // namespace falx::adapter::level_zero
