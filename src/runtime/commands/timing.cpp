#include "runtime/commands/timing.hpp"

#include <algorithm>

namespace falx::runtime {

std::uint64_t device_time(const device_impl& device) {
  std::uint64_t now = 0;
  FALX_UR(device, urDeviceGetGlobalTimestamps, device.handle(), &now, nullptr);
  return now;
}

void timing::note_reached() {
  started_ = ended_ = device_time(*device_);
  if (submitted_ == 0) submitted_ = started_;
}

void timing::note_events(const command_events& events) {
  const auto share = [&](const ur::event& event) {
    if (event) FALX_UR(*device_, urEventRetain, event.get());
    return ur::event(event.get());
  };
  events_ = {share(events.first), share(events.last)};
}

std::uint64_t timing::read(ur_event_handle_t event, ur_profiling_info_t moment) const {
  std::uint64_t time = 0;
  FALX_UR(*device_, urEventGetProfilingInfo, event, moment, sizeof time, &time, nullptr);
  return time;
}

std::uint64_t timing::submitted() const {
  return submitted_ != 0 ? submitted_ : read(first_event(), UR_PROFILING_INFO_COMMAND_SUBMIT);
}

// The host only estimates a GPU's clock, so its readings may be a little ahead of the device's own.
std::uint64_t timing::started() const {
  return std::max(submitted_,
                  events_.last ? read(first_event(), UR_PROFILING_INFO_COMMAND_START) : started_);
}

std::uint64_t timing::ended() const {
  return std::max(submitted_,
                  events_.last ? read(last_event(), UR_PROFILING_INFO_COMMAND_END) : ended_);
}

} // namespace falx::runtime
