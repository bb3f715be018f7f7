#include "adapters/cuda_hip/marker.hpp"

namespace falx::adapter::cuda_hip {

marker_pool::~marker_pool() {
  for (event_handle unused : spare_) driver::destroy(unused);
}

marker marker_pool::record(stream_handle stream) {
  marker point(take(), [this](event_handle unused) { give_back(unused); });
  driver::record(point.get(), stream);
  return point;
}

event_handle marker_pool::take() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) return driver::create_event(timed_);
  event_handle reused = spare_.back();
  spare_.pop_back();
  return reused;
}

// It may still be pending: a stream that waits for an event waits for the recording of that time.
void marker_pool::give_back(event_handle unused) noexcept {
  const std::scoped_lock lock(mutex_);
  spare_.push_back(unused);
}

} // namespace falx::adapter::cuda_hip
