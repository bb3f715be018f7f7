#include "adapters/cuda_hip/event_clock.hpp"

#include "adapters/common/device.hpp"

#include <algorithm>
#include <cmath>

namespace falx::adapter::cuda_hip {
namespace {

/// Within this many nanoseconds, a float of milliseconds is good to 30 ns.
constexpr std::int64_t landmark_reach = 500'000'000;
constexpr std::size_t max_landmarks = 256;
constexpr std::int64_t comparison_interval = 100'000'000;
/// A marker in an idle stream can be held up by other streams' work; it is then given up.
constexpr std::int64_t comparison_patience = 100'000;

std::int64_t host_now() { return static_cast<std::int64_t>(host_time()); }

std::int64_t measure(const std::pair<const std::int64_t, marker>& landmark, const marker& point) {
  const double milliseconds = driver::milliseconds_between(landmark.second.get(), point.get());
  return landmark.first + std::llround(milliseconds * 1e6);
}

} // namespace

event_clock::~event_clock() {
  if (idle_stream_) driver::destroy(idle_stream_);
}

std::uint64_t event_clock::now() {
  const std::scoped_lock lock(mutex_);
  if (landmarks_.empty()) start();
  if (host_now() - compared_at_ > comparison_interval) compare_with_host();
  latest_ = std::max(latest_, host_now() + offset_);
  return latest_;
}

std::uint64_t event_clock::read(const marker& point) {
  const std::scoped_lock lock(mutex_);
  return locate(point);
}

void event_clock::start() {
  if (!idle_stream_) idle_stream_ = driver::create_stream(driver::priority::high, false);
  marker first = markers_.record(idle_stream_);
  driver::wait(first.get());
  landmarks_.emplace(host_now(), std::move(first));
}

void event_clock::compare_with_host() {
  const marker probe = markers_.record(idle_stream_);
  compared_at_ = host_now();
  for (;;) {
    const bool reached = driver::finished(probe.get());
    const std::int64_t seen_at = host_now();
    if (seen_at - compared_at_ > comparison_patience) return;
    if (reached) {
      offset_ = locate(probe) - seen_at;
      return;
    }
  }
}

std::int64_t event_clock::locate(const marker& point) {
  const auto newest = std::prev(landmarks_.end());
  std::int64_t time = measure(*newest, point);
  const auto nearest = nearest_landmark(time);
  if (nearest != newest) time = measure(*nearest, point);
  if (std::abs(time - nearest->first) <= landmark_reach) return time;

  if (landmarks_.size() == max_landmarks) {
    const auto oldest = landmarks_.begin();
    landmarks_.erase(time - oldest->first > newest->first - time ? oldest : newest);
  }
  landmarks_.emplace(time, point);
  return time;
}

event_clock::landmark_map::iterator event_clock::nearest_landmark(std::int64_t time) {
  const auto after = landmarks_.lower_bound(time);
  if (after == landmarks_.begin()) return after;
  const auto before = std::prev(after);
  return after == landmarks_.end() || time - before->first < after->first - time ? before : after;
}

} // namespace falx::adapter::cuda_hip
