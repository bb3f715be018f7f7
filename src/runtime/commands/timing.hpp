#pragma once

#include "runtime/commands/enqueue.hpp"

namespace falx::runtime {

/// Nanoseconds on the clock that the device's events use.
std::uint64_t device_time(const device_impl& device);

/// When a command was submitted and ran. Whoever runs the command fills it in before the command's
/// fence resolves.
class timing : public shared_object {
public:
  timing(ref<context_impl> context, ref<device_impl> device)
      : context_(std::move(context)), device_(std::move(device)) {}

  /// For a command that does not reach UR during its submission.
  void note_submitted() { submitted_ = device_time(*device_); }
  void note_started() { started_ = device_time(*device_); }
  void note_ended() { ended_ = device_time(*device_); }
  /// For a command that the device does not time.
  void note_reached();
  /// Takes references of its own.
  void note_events(const command_events& events);

  std::uint64_t submitted() const;
  /// These two only once the command has finished.
  virtual std::uint64_t started() const;
  virtual std::uint64_t ended() const;
  /// Of one of the steps, if the command is a graph.
  virtual ur_falx_interval_t interval_of(std::uint32_t) const { return {started(), ended()}; }
  const device_impl& device() const { return *device_; }
  ur_event_handle_t last_event() const { return events_.last.get(); }

private:
  ur_event_handle_t first_event() const {
    return events_.first ? events_.first.get() : last_event();
  }
  std::uint64_t read(ur_event_handle_t event, ur_profiling_info_t moment) const;

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  command_events events_;
  std::uint64_t submitted_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t ended_ = 0;
};

} // namespace falx::runtime
