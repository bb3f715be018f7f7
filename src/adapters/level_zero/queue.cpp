#include "adapters/level_zero/queue.hpp"

#include "adapters/level_zero/generation.hpp"

namespace falx::adapter::level_zero {

/// The commands of one operation. It holds the queue's lock.
class queue::sequence {
public:
  sequence(queue& owner, const submission& order)
      : queue_(owner), order_(order),
        is_timed_(order.wants_event &&
                  (owner.profiles() || order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP)),
        writer_(owner.gpu(), owner.held_, owner.has_ordered_lists_) {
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
    writer_.list = owner.open_list();
    owner.has_unsignalled_commands_ = true;
    if (order.wants_event) done_ = owner.take_signal();
    for (const auto& awaited : waits) {
      owner.held_.push_back(awaited);
      writer_.await(awaited->handle.get());
    }
    if (!is_timed_) return;
    submitted_ = owner.gpu().ticks();
    // The device writes into the signal's memory even if the operation fails from here on.
    owner.held_.push_back(done_);
    writer_.stamp(done_->stamps, nullptr);
  }

  template <class Operation> ref<adapter::event> submit(const Operation& operation) {
    const bool may_signal = done_ && !is_timed_;
    if (may_signal) writer_.pending_signal = done_->handle.get();
    writer_(operation);
    const bool has_signalled = may_signal && !writer_.pending_signal;

    // What is held for unsignalled commands stays bounded.
    if (!done_ && queue_.held_.size() >= most_held) done_ = queue_.take_signal();
    if (is_timed_)
      writer_.stamp(done_->stamps + 1, done_->handle.get());
    else if (done_ && !has_signalled)
      writer_.signal(done_->handle.get());
    if (done_) {
      queue_.loans_.push_back({done_, std::exchange(queue_.held_, {})});
      queue_.has_unsignalled_commands_ = false;
    }
    queue_.end_operation();
    if (!order_.wants_event) return {};
    return make<event>(queue_, order_.type, done_, submitted_);
  }

  /// Each wait is for something that the driver has been given already, so the two lists may share
  /// an engine.
  ref<adapter::event> submit(const detour& away) {
    queue_.held_.insert(queue_.held_.end(), {away.start, away.end});
    writer_.signal(away.start->handle.get());
    queue_.run_open_list();
    away.begin();
    writer_.list = queue_.open_list();
    writer_.await(away.end->handle.get());
    return submit(std::monostate());
  }

private:
  static constexpr std::size_t most_held = 32;

  queue& queue_;
  const submission& order_;
  const bool is_timed_;
  list_writer writer_;
  std::unique_lock<std::mutex> lock_;
  std::shared_ptr<const signal> done_;
  std::uint64_t submitted_ = 0;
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
  return sequence(*this, order).submit(operation);
}

bool queue::suits_copy_engine(const copy_operation& box) const {
  // Below this, passing work between engines takes longer than the copy.
  constexpr std::size_t least_bytes = 256 << 10;
  if (!gpu().copy_group || !box.linear() || box.width < least_bytes) return false;
  const auto kind_of = [&](const void* address) {
    const auto block = home->allocations().find(address);
    return block ? block->entry.type : UR_USM_TYPE_HOST;
  };
  // Within the device's memory, its execution units are the faster.
  const std::pair kinds{kind_of(box.from), kind_of(box.to)};
  return kinds == std::pair(UR_USM_TYPE_HOST, UR_USM_TYPE_DEVICE) ||
         kinds == std::pair(UR_USM_TYPE_DEVICE, UR_USM_TYPE_HOST);
}

ref<adapter::event> queue::copy(const copy_operation& box, const submission& order) {
  if (!suits_copy_engine(box)) return sequence(*this, order).submit(box);
  detour away{take_signal(), take_signal()};
  away.begin = [&] {
    ze_command_queue_desc_t description = description_of(gpu(), flags);
    description.ordinal = gpu().copy_group.value_or(0);
    if (generation::uses_counter_events) description.flags = in_order_queue;
    if (!copy_list_)
      copy_list_ = FALX_ZE_MAKE(command_list, zeCommandListCreateImmediate, owner().id(), gpu().id,
                                &description);
    auto* start = away.start->handle.get();
    FALX_ZE(zeCommandListAppendMemoryCopy, copy_list_.get(), box.to, box.from, box.width,
            away.end->handle.get(), 1, &start);
  };
  return run(away, order);
}

ref<adapter::event> queue::run(const detour& away, const submission& order) {
  return sequence(*this, order).submit(away);
}

ref<adapter::event> queue::fill(const fill_operation& operation, const submission& order) {
  return sequence(*this, order).submit(operation);
}

ref<adapter::event> queue::mark(const submission& order) {
  return sequence(*this, order).submit(std::monostate());
}

ref<adapter::event> queue::hint(const hint_operation& operation, const submission& order) {
  return owner().is_shared(operation.address) ? sequence(*this, order).submit(operation)
                                              : mark(order);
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
