#pragma once

#include "adapters/common/queue.hpp"
#include "adapters/cuda_hip/stream_set.hpp"

namespace falx::adapter::cuda_hip {

/// What is known of an operation when it has been enqueued.
struct event_points {
  stream_place place;
  marker end;
  /// These two are set only if it is timed.
  std::uint64_t submitted = 0;
  marker start;
  /// staging::count() at the end.
  std::uint64_t staged = 0;
};

class event : public adapter::event {
public:
  event(adapter::queue& source_queue, ur_command_t command, event_points points);
  event(adapter::context& owner, event_handle adopted, bool owned);
  ~event() override;

  ur_event_status_t status() override;
  void wait() override;
  std::uint64_t time(ur_profiling_info_t moment) override;
  ur_native_handle_t native() override;

  event_handle end() const { return points_.end.get(); }
  stream_place place() const { return points_.place; }
  bool known_complete() const { return complete_; }

protected:
  device& owner_;

private:
  void note_complete();

  const event_points points_;
  std::atomic<bool> complete_{false};
  std::atomic<bool> exported_{false};
  std::once_flag times_read_;
  std::uint64_t started_ = 0;
  std::uint64_t ended_ = 0;
};

} // namespace falx::adapter::cuda_hip
