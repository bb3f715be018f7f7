#pragma once

#include "adapters/common/queue.hpp"
#include "adapters/level_zero/context.hpp"
#include "adapters/level_zero/list_writer.hpp"

#include <functional>

namespace falx::adapter::level_zero {

/// An operation that runs on another list, which waits for `start` and then signals `end`.
struct detour {
  std::shared_ptr<const signal> start;
  std::shared_ptr<const signal> end;
  /// Gives that list to the driver.
  std::function<void()> begin;
};

/// Appends operations to command lists. A derived class owns the lists and has them run.
class queue : public adapter::queue {
public:
  ref<adapter::event> launch(const launch_operation&, const submission&) override;
  ref<adapter::event> copy(const copy_operation&, const submission&) override;
  ref<adapter::event> fill(const fill_operation&, const submission&) override;
  ref<adapter::event> mark(const submission&) override;
  ref<adapter::event> hint(const hint_operation&, const submission&) override;
  void finish() override;
  bool idle() override;

  ref<adapter::event> run(const detour& away, const submission& order);

  static ze_command_queue_desc_t description_of(const device& target, ur_queue_flags_t flags);

protected:
  /// A barrier precedes each command, unless the lists keep their order by themselves.
  queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
        bool has_ordered_lists);

  // These are called under `mutex`: before, among and after an operation's commands.
  virtual ze_command_list_handle_t open_list() = 0;
  virtual void run_open_list() {}
  virtual void end_operation() {}

  context& owner() const { return static_cast<context&>(*home); }
  device& gpu() const { return static_cast<device&>(*target); }

  std::mutex mutex;

private:
  class sequence;

  /// What commands refer to, and a signal that follows them.
  struct loan {
    std::shared_ptr<const signal> done;
    holdings held;
  };

  /// A signal that follows everything appended so far, or null if that has finished.
  std::shared_ptr<const signal> last_signal();
  void return_loans();
  std::shared_ptr<const signal> take_signal() { return owner().signals(*target).take(); }
  bool suits_copy_engine(const copy_operation& box) const;

  const bool has_ordered_lists_;
  owned<ze_command_list_handle_t> copy_list_;
  std::deque<loan> loans_;
  /// For commands that no signal follows yet.
  holdings held_;
  bool has_unsignalled_commands_ = false;
};

/// Its one list runs each command as it is appended.
class immediate_queue final : public queue {
public:
  immediate_queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
                  bool in_order);
  /// Over a caller's list, which may or may not be in order.
  immediate_queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
                  owned<ze_command_list_handle_t> list)
      : queue(owner, target_device, queue_flags, false), list_(std::move(list)) {}

  ur_native_handle_t native() override { return native_of(list_); }

private:
  ze_command_list_handle_t open_list() override { return list_.get(); }

  owned<ze_command_list_handle_t> list_;
};

class event final : public adapter::event {
public:
  event(queue& source_queue, ur_command_t command, std::shared_ptr<const signal> done,
        std::uint64_t submitted)
      : adapter::event(source_queue, command), done_(std::move(done)), submitted_(submitted) {}
  event(context& owner, std::shared_ptr<const signal> done)
      : adapter::event(owner), done_(std::move(done)) {}

  ur_native_handle_t native() override { return native_of(awaited()->handle); }
  ur_event_status_t status() override {
    return awaited()->wait(at_once) ? UR_EVENT_STATUS_COMPLETE : UR_EVENT_STATUS_SUBMITTED;
  }
  void wait() override { awaited()->wait(for_ever); }
  std::uint64_t time(ur_profiling_info_t moment) override;

  /// Makes sure that its command is on the way.
  const std::shared_ptr<const signal>& awaited() {
    if (source) source->flush();
    return done_;
  }

private:
  const std::shared_ptr<const signal> done_;
  const std::uint64_t submitted_ = 0; ///< In ticks.
};

} // namespace falx::adapter::level_zero
