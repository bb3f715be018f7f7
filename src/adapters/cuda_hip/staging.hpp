#pragma once

#include "adapters/cuda_hip/device.hpp"

#include <list>

namespace falx::adapter::cuda_hip {

/// Copies to and from pageable memory, which the driver does only after waiting for the stream.
/// Behind a busy stream they go through pinned memory instead, and the caller does not wait.
///
/// An upload reads its source at once. A download reaches its destination when someone learns that
/// it has finished: whoever reports the end of any work must call deliver() first. That needs no
/// thread and no callback. A wait on one device can vouch for another's work, so all share this.
///
/// Thread-safe.
class staging {
public:
  ~staging();

  /// Enqueues a copy between any kinds of memory; the context of `owner` must be current.
  /// `may_defer` is false if others can wait on the stream without calling deliver().
  void copy(device& owner, stream_handle stream, const copy_operation& box, bool may_defer);

  /// Completes the downloads that the device has finished.
  void deliver() {
    if (in_flight_.load(std::memory_order_acquire) != 0) deliver_finished();
  }
  /// Waits for, and completes, the downloads into any part of `memory`.
  void settle(std::span<const std::byte> memory);
  void settle_all();
  /// How many copies have been staged so far.
  std::uint64_t count() const { return count_.load(std::memory_order_acquire); }
  /// The same for the downloads among the first `staged` copies that are on a stream. Whoever
  /// learns that a stream has passed them calls this, since the driver need not yet report their
  /// markers.
  void settle_on(stream_handle stream, std::uint64_t staged);

private:
  /// Pinned memory, handed out from the front, and empty again once its last user has gone.
  struct chunk {
    device* allocator;
    std::byte* memory;
    std::size_t size;
    std::size_t used = 0;
    std::size_t users = 0;
  };

  struct transfer {
    chunk* home;
    stream_handle stream;
    std::uint64_t number;
    marker end;
    /// For a download: from the chunk to the destination.
    std::optional<copy_operation> last_leg;
    bool finished = false;
  };

  bool stage(device& owner, stream_handle stream, const copy_operation& box, bool download);
  chunk* find_room(device& owner, std::size_t bytes);
  void deliver_finished();
  template <class Predicate> void settle_if(Predicate matters);

  std::mutex mutex_;
  std::list<chunk> chunks_;
  std::size_t pinned_bytes_ = 0;
  /// In the order of enqueueing.
  std::vector<transfer> transfers_;
  std::atomic<std::size_t> in_flight_{0};
  std::atomic<std::uint64_t> count_{0};
};

} // namespace falx::adapter::cuda_hip
