#include "adapters/cuda_hip/stream_set.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {

stream_set::stream_set(device& owner, ur_queue_flags_t flags)
    : home(owner), flags_(flags), owned_(!(flags & UR_QUEUE_FLAG_USE_DEFAULT_STREAM)),
      spreads_(owned_ && (flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
  owner.primary();
  if (owned_) lanes_[0].stream = create();
}

stream_set::stream_set(device& owner, stream_handle stream, bool owned)
    : home(owner), owned_(owned) {
  owner.primary();
  lanes_[0].stream = stream;
}

stream_set::~stream_set() {
  if (!owned_) return;
  const auto scope = home.enter();
  for (const lane& used : lanes_)
    if (used.stream) driver::destroy(used.stream.load());
}

stream_handle stream_set::create() const {
  auto priority = driver::priority::normal;
  if (flags_ & UR_QUEUE_FLAG_PRIORITY_LOW) priority = driver::priority::low;
  if (flags_ & UR_QUEUE_FLAG_PRIORITY_HIGH) priority = driver::priority::high;
  const auto scope = home.enter();
  return driver::create_stream(priority, flags_ & UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM);
}

stream_place stream_set::independent() {
  const auto last_use = [this](std::size_t at) { return lanes_[at].last; };
  const auto is_idle = [this](std::size_t at) { return lanes_[at].last <= finished_; };
  return place_on(lanes_[least_busy_stream(is_idle, last_use)]);
}

std::optional<stream_place> stream_set::behind(stream_place earlier) {
  const auto found = std::ranges::find(lanes_, earlier.serial, &lane::last);
  if (found == lanes_.end()) return std::nullopt;
  return place_on(*found);
}

stream_place stream_set::place_on(lane& chosen) {
  if (!chosen.stream) chosen.stream = create();
  if (last_ordered_ > finished_) {
    if (!fork_) fork_ = home.primary()->markers.record(lanes_[0].stream);
    if (chosen.follows != last_ordered_) driver::order_after(chosen.stream, fork_.get());
    chosen.follows = last_ordered_;
  }
  chosen.last = ++serial_;
  return {chosen.stream, serial_};
}

stream_place stream_set::join() {
  lane& first = lanes_[0];
  for (const lane& side : std::span(lanes_).subspan(1))
    if (side.last > std::max(last_ordered_, finished_))
      driver::order_after(first.stream, home.primary()->markers.record(side.stream).get());
  fork_.reset();
  first.last = first.follows = last_ordered_ = ++serial_;
  return {first.stream, serial_};
}

stream_handle stream_set::collapse() {
  if (spreads()) {
    const std::scoped_lock lock(mutex);
    join();
    spreads_ = false;
  }
  return lanes_[0].stream;
}

void stream_set::wait() {
  if (!spreads()) return driver::wait(lanes_[0].stream.load());
  std::array<stream_handle, streams_per_queue> used{};
  std::unique_lock lock(mutex);
  const std::uint64_t newest = serial_;
  for (std::size_t index = 0; index < streams_per_queue; ++index)
    if (lanes_[index].last > finished_) used[index] = lanes_[index].stream;
  lock.unlock();
  for (stream_handle stream : used)
    if (stream) driver::wait(stream);
  lock.lock();
  finished_ = std::max(finished_, newest);
}

std::vector<stream_handle> stream_set::busy() const {
  std::vector<stream_handle> streams;
  for_each([&](stream_handle stream) {
    if (!driver::finished(stream)) streams.push_back(stream);
  });
  return streams;
}

} // namespace falx::adapter::cuda_hip
