#pragma once

#include <ur_falx.h>

#include <mutex>
#include <span>
#include <vector>

namespace falx::adapter {

class event;

/// When each command ran in one submission of a command buffer. It belongs to that submission's
/// event, and may outlive the command buffer.
class replay_times {
public:
  virtual ~replay_times() = default;

  /// These two wait for `whole`, the event, unless the moment is that of submission.
  std::span<const ur_falx_interval_t> commands(event& whole);
  /// The submission starts with its first command and ends with its last.
  std::uint64_t time(event& whole, ur_profiling_info_t moment);

  std::uint64_t submitted = 0;

protected:
  /// Called once, after the submission has finished. On the clock of device::time().
  virtual std::vector<ur_falx_interval_t> read() = 0;

private:
  std::mutex mutex_;
  bool known_ = false;
  std::vector<ur_falx_interval_t> commands_;
};

} // namespace falx::adapter
