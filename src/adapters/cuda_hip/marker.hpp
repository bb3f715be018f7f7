// Driver events, which cost more to create than to record and so are reused.
#pragma once

#include "adapters/cuda_hip/driver.hpp"

#include <memory>
#include <mutex>

namespace falx::adapter::cuda_hip {

/// A point in a stream. Its driver event goes back to the pool with the last copy.
using marker = std::shared_ptr<opaque_event>;

/// Thread-safe. Its device's context must be current, and it must outlive its markers.
class marker_pool {
public:
  explicit marker_pool(bool timed) : timed_(timed) {}
  ~marker_pool();

  /// The end of what `stream` holds now.
  marker record(stream_handle stream);

private:
  event_handle take();
  void give_back(event_handle unused) noexcept;

  const bool timed_;
  std::mutex mutex_;
  std::vector<event_handle> spare_;
};

} // namespace falx::adapter::cuda_hip
