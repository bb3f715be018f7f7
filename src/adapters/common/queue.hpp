#pragma once

#include "adapters/common/context.hpp"
#include "adapters/common/operations.hpp"
#include "adapters/common/replay_times.hpp"

#include <memory>

namespace falx::adapter {

class event;
class event_watcher;

/// How an operation is ordered, and whether anyone will ask about it.
struct submission {
  ur_command_t type;
  /// Events of this adapter.
  std::span<const ur_event_handle_t> waits;
  bool wants_event = false;
};

/// Runs its operations in order, as it also may if it was asked to be out of order. Any thread may
/// call any method. Each enqueue returns an event exactly if one is wanted. The last release calls
/// finish().
class queue : public object<ur_queue_handle_t_> {
public:
  queue(context& owner, device& target_device, ur_queue_flags_t queue_flags);
  ~queue() override;

  virtual ref<event> launch(const launch_operation&, const submission&) = 0;
  virtual ref<event> copy(const copy_operation&, const submission&) = 0;
  virtual ref<event> fill(const fill_operation&, const submission&) = 0;
  /// Does nothing, in order. The event of a UR_COMMAND_TIMESTAMP_RECORDING_EXP has times even if
  /// the queue does not profile.
  virtual ref<event> mark(const submission&) = 0;
  virtual ref<event> hint(const hint_operation&, const submission& order) { return mark(order); }
  /// Calls `enqueue`, which adds work to native(). Unsupported by default.
  virtual ref<event> run_native(ur_exp_enqueue_native_command_function_t enqueue, void* data,
                                const submission&);

  virtual void finish() = 0;
  virtual void flush() {}
  virtual bool idle() = 0;

  /// Runs `enqueue`, which gives this queue work, and tells the context.
  template <class Enqueue> ref<event> give_work(const Enqueue& enqueue);

  bool profiles() const { return (flags & UR_QUEUE_FLAG_PROFILING_ENABLE) != 0; }
  event_watcher& watcher() { return *watcher_; }

  const ref<context> home;
  const ref<device> target;
  const ur_queue_flags_t flags;
  busy_queues::badge badge;

protected:
  void destroy() noexcept override;

private:
  std::shared_ptr<event_watcher> watcher_;
  bool has_ended_ = false;
};

class event : public object<ur_event_handle_t_> {
public:
  event(queue& source_queue, ur_command_t command) : source(&source_queue), type(command) {}
  /// An event adopted from the driver, which has no queue.
  explicit event(context& owner) : type(UR_COMMAND_EVENTS_WAIT), adopted_by_(&owner) {}

  virtual ur_event_status_t status() = 0;
  virtual void wait() = 0;
  /// Nanoseconds on the clock of device::time(), waiting until they are known. Called only if the
  /// event is timed().
  virtual std::uint64_t time(ur_profiling_info_t moment) = 0;

  virtual bool timed() const {
    return type == UR_COMMAND_TIMESTAMP_RECORDING_EXP || (source && source->profiles());
  }
  context& home() const { return source ? *source->home : *adopted_by_; }

  const ref<queue> source;
  const ur_command_t type;
  /// Set for a timed submission of a command buffer, whose times then all come from here.
  std::unique_ptr<replay_times> replay;

private:
  const ref<context> adopted_by_;
};

template <class Enqueue> ref<event> queue::give_work(const Enqueue& enqueue) try {
  ref<event> done = enqueue();
  home->busy.note_work(*this);
  return done;
} catch (...) {
  // A part of the work may have gone to the device.
  home->busy.note_work(*this);
  throw;
}

} // namespace falx::adapter
