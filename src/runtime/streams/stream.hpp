// An in-order UR queue that numbers its commands, so that one can be waited for without having
// asked for an event when it was enqueued.
#pragma once

#include "runtime/platform/context_impl.hpp"
#include "runtime/streams/async_errors.hpp"

#include <deque>
#include <span>

namespace falx::runtime {

/// Counts a stream's commands from 1.
using ticket = std::uint64_t;

class stream;

/// A command on a stream. Without a stream, it stands for something that has finished.
struct position {
  ref<stream> on;
  ticket number = 0;

  bool known_finished() const;
  void wait() const;
};

/// Any thread may call any method.
class stream : public shared_object {
public:
  stream(ref<context_impl> context, ref<device_impl> device, ur::queue handle, bool profiles,
         ref<async_errors> errors);
  /// Waits for the stream's work.
  ~stream() override;

  context_impl& context() const { return *context_; }
  device_impl& device() const { return *device_; }
  ur_queue_handle_t handle() const { return handle_.get(); }
  async_errors& errors() const { return *errors_; }
  bool profiles() const { return profiles_; }
  /// Counts the process's streams from 1.
  unsigned serial() const { return serial_; }

  ticket last() const { return last_.load(std::memory_order_acquire); }
  position tail() { return {this, last()}; }
  /// Does not ask the device.
  bool known_finished(ticket number) const {
    return finished_.load(std::memory_order_acquire) >= number;
  }
  bool known_idle() const { return known_finished(last()); }
  bool poll(ticket number);
  /// It waits for later commands too, unless `number` was watched when the next was enqueued.
  void wait(ticket number);
  /// An event that ends no sooner than the command, for another stream to wait on.
  ur::event event_after(ticket number);
  /// Nobody is going to wait for just this command.
  void unwatch(ticket number) {
    watched_.compare_exchange_strong(number, 0, std::memory_order_relaxed);
  }
  /// Others may add to the native queue from now on, so no wait can be skipped.
  void expose() { exposed_ = true; }
  bool exposed() const { return exposed_; }
  /// Waits for all on the UR queue.
  void finish();

  /// The right to enqueue one command, which may take several UR calls.
  class turn {
  public:
    explicit turn(stream& target);

    stream& target() const { return stream_; }
    /// Whether the command should come with an event, since one is likely to be asked for.
    bool expects_watcher() const { return stream_.expects_watcher_; }
    /// Device memory that starts with abi::scratch_header_bytes of zeros.
    void* scratch(std::size_t bytes);
    /// The command may print or fail.
    void may_report() { stream_.may_report_.store(true, std::memory_order_relaxed); }
    /// Whether a kernel is to start with its last groups, whose data the kernel before touched
    /// last.
    bool goes_backwards(bool can) {
      return stream_.went_backwards_ = can && !stream_.went_backwards_;
    }
    /// Holds the object until the command has finished.
    void keep(ref<shared_object> object);
    /// Ends the command. `event`, if any, ends with it.
    position commit(ur::event event, bool watched);
    /// Waits for whatever part of a failed command has reached the device, since no ticket covers
    /// it.
    void abandon() noexcept;

  private:
    stream& stream_;
    std::vector<ref<shared_object>> released_; // destroyed after the lock has gone
    std::lock_guard<std::mutex> lock_;
  };

private:
  struct mark {
    ticket number;
    ur::event event;
  };
  struct kept_object {
    ticket number;
    ref<shared_object> object;
  };

  const mark* find_mark(ticket number) const;
  const mark& mark_for(ticket number);
  bool has_finished(const mark& which) const;
  void advance(ticket number, std::vector<ref<shared_object>>& released);
  void note_finished(ticket number);

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const ur::queue handle_;
  const bool profiles_;
  const ref<async_errors> errors_;
  const unsigned serial_;

  std::atomic<ticket> last_{0};
  std::atomic<ticket> finished_{0};
  std::atomic<ticket> watched_{0};
  std::atomic<bool> may_report_{false};
  std::atomic<bool> exposed_{false};

  std::mutex mutex_;
  bool expects_watcher_ = false;
  bool went_backwards_ = false;
  std::deque<mark> marks_;
  std::deque<kept_object> kept_;
  ref<shared_object> scratch_owner_;
  void* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
};

inline bool position::known_finished() const { return !on || on->known_finished(number); }
inline void position::wait() const {
  if (on) on->wait(number);
}

} // namespace falx::runtime
