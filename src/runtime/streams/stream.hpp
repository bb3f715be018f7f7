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
    watched_[number % most_held].compare_exchange_strong(number, 0, std::memory_order_relaxed);
  }
  /// Others may add to the native queue from now on, so no wait can be skipped.
  void expose() {
    exposed_ = true;
    send_held();
  }
  bool exposed() const { return exposed_; }
  /// Waits for all on the UR queue.
  void finish();

  class turn;

  /// Launches that have their tickets, and have not yet gone to the UR queue. They go before any
  /// other command does, and before anyone waits or asks. The stream's lock guards it.
  class backlog {
  public:
    virtual ~backlog() = default;
    /// A failure becomes an asynchronous error.
    virtual void send(turn&) noexcept = 0;
    /// The launch that they wait for should have come by now.
    virtual bool is_overdue() const = 0;
  };

  /// A backlog spans fewer tickets than this.
  static constexpr std::size_t most_held = 256;

  /// Only before the first command.
  void set_backlog(std::unique_ptr<backlog> own) { backlog_ = std::move(own); }
  /// May be null.
  backlog* own_backlog() const { return backlog_.get(); }
  bool holds_launches() const { return holds_; }
  void send_held();
  /// False if it holds launches and another thread has its turn.
  bool try_to_send_held(bool only_if_overdue);

  /// The right to enqueue one command, which may take several UR calls.
  class turn {
  public:
    /// It first sends the backlog, unless the command may join that.
    explicit turn(stream& target, bool may_join_backlog = false);

    stream& target() const { return stream_; }
    /// Whether the command should come with an event, since one is likely to be asked for.
    bool expects_watcher() const { return stream_.expects_watcher_; }
    /// The command has no work of its own.
    void note_barrier() { stream_.was_barrier_ = true; }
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
    /// Whether the program may wait for just one of these commands of the backlog.
    bool is_watched(ticket first, ticket last) const;
    /// The backlog's commands from `first` to `last` have gone to the UR queue.
    void note_sent(ticket first, ticket last);
    /// Says whether the backlog now holds launches. False if it may not go on holding them.
    bool set_holding(bool holds);
    /// Ends the command. `event`, if any, ends with it.
    position commit(ur::event event, bool watched);
    /// Waits for whatever part of a failed command has reached the device, since no ticket covers
    /// it.
    void abandon() noexcept;

  private:
    friend stream;

    turn(stream& target, std::unique_lock<std::mutex> lock)
        : stream_(target), lock_(std::move(lock)) {}

    stream& stream_;
    std::vector<ref<shared_object>> released_; // destroyed after the lock has gone
    std::unique_lock<std::mutex> lock_;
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
  /// Each holds a ticket at its place modulo the size, while the program has that command's event.
  std::array<std::atomic<ticket>, most_held> watched_{};
  std::atomic<bool> holds_{false};
  std::atomic<bool> may_report_{false};
  std::atomic<bool> exposed_{false};

  std::mutex mutex_;
  /// The last command that has gone to the UR queue.
  ticket sent_ = 0;
  bool is_on_couriers_route_ = false;
  /// When there are so many marks, the finished ones are dropped.
  std::size_t marks_before_poll_ = 0;
  bool expects_watcher_ = false;
  bool was_barrier_ = false;
  bool went_backwards_ = false;
  std::deque<mark> marks_;
  std::deque<kept_object> kept_;
  ref<shared_object> scratch_owner_;
  void* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
  std::unique_ptr<backlog> backlog_;
};

inline bool position::known_finished() const { return !on || on->known_finished(number); }
inline void position::wait() const {
  if (on) on->wait(number);
}

} // namespace falx::runtime
