#include "adapters/cuda_hip/event.hpp"

#include "adapters/cuda_hip/context.hpp"
#include "adapters/cuda_hip/platform.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {
namespace {

marker adopt(event_handle adopted, bool owned) {
  return {adopted, [owned](event_handle unused) {
            if (owned) driver::destroy(unused);
          }};
}

} // namespace

event::event(adapter::queue& source_queue, ur_command_t command, event_points points)
    : adapter::event(source_queue, command), owner_(as_gpu(*source_queue.target)),
      points_(std::move(points)) {}

event::event(adapter::context& owner, event_handle adopted, bool owned)
    : adapter::event(owner), owner_(as_gpu(*owner.devices.front())),
      points_{.end = adopt(adopted, owned)} {}

event::~event() {
  if (exported_) static_cast<context&>(home()).forget(*this);
}

void event::note_complete() {
  staging& copies = owner_.family().pageable_copies;
  copies.settle_on(points_.place.stream, points_.staged);
  copies.deliver();
  complete_ = true;
}

ur_event_status_t event::status() {
  if (complete_) return UR_EVENT_STATUS_COMPLETE;
  const auto scope = owner_.enter();
  if (!driver::finished(end())) {
    const bool started = points_.start && driver::finished(points_.start.get());
    return started ? UR_EVENT_STATUS_RUNNING : UR_EVENT_STATUS_SUBMITTED;
  }
  note_complete();
  return UR_EVENT_STATUS_COMPLETE;
}

void event::wait() {
  if (complete_) return;
  const auto scope = owner_.enter();
  driver::wait(end());
  note_complete();
}

std::uint64_t event::time(ur_profiling_info_t moment) {
  const bool of_submission =
      moment == UR_PROFILING_INFO_COMMAND_QUEUED || moment == UR_PROFILING_INFO_COMMAND_SUBMIT;
  if (of_submission) return points_.submitted;
  wait();
  std::call_once(times_read_, [this] {
    const auto scope = owner_.enter();
    event_clock& clock = owner_.primary()->clock;
    started_ = std::max(points_.submitted, clock.read(points_.start));
    ended_ = std::max(started_, clock.read(points_.end));
  });
  return moment == UR_PROFILING_INFO_COMMAND_START ? started_ : ended_;
}

ur_native_handle_t event::native() {
  const auto scope = owner_.enter();
  owner_.family().pageable_copies.settle_all();
  if (!exported_.exchange(true)) static_cast<context&>(home()).remember(*this);
  return reinterpret_cast<ur_native_handle_t>(end());
}

} // namespace falx::adapter::cuda_hip
