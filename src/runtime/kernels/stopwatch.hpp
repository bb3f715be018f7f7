// The device's time for one launch, on a queue that need not profile. Nothing here throws: a launch
// must not fail for the sake of its timing.
#pragma once

#include "runtime/platform/ur_calls.hpp"

namespace falx::runtime {

class stopwatch {
public:
  void start(ur_queue_handle_t queue) { stamp(queue, before_); }
  void stop(ur_queue_handle_t queue) { stamp(queue, after_); }

  bool is_running() const {
    ur_event_status_t status = UR_EVENT_STATUS_COMPLETE;
    if (after_)
      urEventGetInfo(after_.get(), UR_EVENT_INFO_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                     nullptr);
    return status != UR_EVENT_STATUS_COMPLETE && status != UR_EVENT_STATUS_ERROR;
  }

  /// Once it is not running. 0 if the device could not tell.
  double nanoseconds() const {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    return read(before_, UR_PROFILING_INFO_COMMAND_END, start) &&
                   read(after_, UR_PROFILING_INFO_COMMAND_START, end) && end > start
               ? static_cast<double>(end - start)
               : 0;
  }

private:
  static void stamp(ur_queue_handle_t queue, ur::event& event) {
    urEnqueueTimestampRecordingExp(queue, false, 0, nullptr, event.out());
  }

  static bool read(const ur::event& event, ur_profiling_info_t moment, std::uint64_t& time) {
    return event && urEventGetProfilingInfo(event.get(), moment, sizeof time, &time, nullptr) ==
                        UR_RESULT_SUCCESS;
  }

  ur::event before_;
  ur::event after_;
};

} // namespace falx::runtime
