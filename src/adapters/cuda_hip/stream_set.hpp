#pragma once

#include "adapters/cuda_hip/device.hpp"
#include "support/stream_choice.hpp"

namespace falx::adapter::cuda_hip {

/// Where an operation has been put. The serial numbers of one queue only grow.
struct stream_place {
  stream_handle stream = nullptr;
  std::uint64_t serial = 0;
};

/// The streams behind a queue. An in-order queue has one. An out-of-order queue spreads independent
/// work over several, and joins them into the first when an operation must follow everything.
///
/// Thread-safe. The device's context must be current, except to construct and destroy it.
class stream_set {
public:
  stream_set(device& owner, ur_queue_flags_t flags);
  /// Adopts a stream, and runs everything on it.
  stream_set(device& owner, stream_handle stream, bool owned);
  stream_set(const stream_set&) = delete;
  stream_set& operator=(const stream_set&) = delete;
  ~stream_set();

  /// While this is true, hold `mutex` from asking for a place until the work is in its stream.
  bool spreads() const { return spreads_.load(std::memory_order_acquire); }
  /// For work that follows everything so far, and that everything later follows.
  stream_place ordered() { return spreads() ? join() : stream_place{lanes_[0].stream}; }
  /// For work that only has to follow what was ordered() before. Only if the set spreads.
  stream_place independent();
  /// Like independent(), but directly behind `earlier`. Nothing if other work is there already.
  std::optional<stream_place> behind(stream_place earlier);
  /// From now on, everything runs on the stream that this returns.
  stream_handle collapse();

  void wait();
  /// The streams that have unfinished work.
  std::vector<stream_handle> busy() const;
  /// Each that exists. The first may be the default stream, which is null.
  template <class Visit> void for_each(const Visit& visit) const {
    for (const lane& each : lanes_)
      if (stream_handle stream = each.stream; stream || &each == lanes_.data()) visit(stream);
  }

  device& home;
  std::recursive_mutex mutex;

private:
  /// Its numbers are the serials of operations.
  struct lane {
    std::atomic<stream_handle> stream{nullptr};
    std::uint64_t last = 0;
    /// The ordered operation that it has been told to wait for.
    std::uint64_t follows = 0;
  };

  stream_handle create() const;
  stream_place place_on(lane& chosen);
  stream_place join();

  const ur_queue_flags_t flags_ = 0;
  const bool owned_;
  std::atomic<bool> spreads_{false};
  std::array<lane, streams_per_queue> lanes_;
  std::uint64_t serial_ = 0;
  std::uint64_t last_ordered_ = 0;
  /// Everything up to this operation is known to have finished.
  std::uint64_t finished_ = 0;
  /// The first stream as the last ordered operation left it.
  marker fork_;
};

} // namespace falx::adapter::cuda_hip
