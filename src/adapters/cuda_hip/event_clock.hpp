#pragma once

#include "adapters/cuda_hip/marker.hpp"

#include <map>

namespace falx::adapter::cuda_hip {

/// One nanosecond clock for all the timed markers of a device. The driver only gives the distance
/// between two, as a float that is 8 µs coarse after 100 s. So some markers are kept as landmarks,
/// and each time is measured from a landmark close by.
///
/// Thread-safe. The device's context must be current.
class event_clock {
public:
  explicit event_clock(marker_pool& timed_markers) : markers_(timed_markers) {}
  ~event_clock();

  /// Never decreases, and errs on the early side. Call it before recording a marker to read().
  std::uint64_t now();
  /// When a finished marker was reached.
  std::uint64_t read(const marker& point);

private:
  using landmark_map = std::map<std::int64_t, marker>;

  void start();
  void compare_with_host();
  std::int64_t locate(const marker& point);
  landmark_map::iterator nearest_landmark(std::int64_t time);

  marker_pool& markers_;
  std::mutex mutex_;
  stream_handle idle_stream_ = nullptr;
  landmark_map landmarks_;
  /// This clock minus the host's. They drift apart, so it is measured again and again.
  std::int64_t offset_ = 0;
  std::int64_t compared_at_ = 0;
  std::int64_t latest_ = 0;
};

} // namespace falx::adapter::cuda_hip
