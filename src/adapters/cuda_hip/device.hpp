#pragma once

#include "adapters/common/device.hpp"
#include "adapters/cuda_hip/event_clock.hpp"
#include "adapters/cuda_hip/stamp_kernel.hpp"

#include <atomic>

namespace falx::adapter::cuda_hip {

class platform;

/// Makes a context current for a scope. Another library's choice is put back afterwards; a thread
/// that had none keeps this one, which saves switching at every call.
class context_scope {
public:
  explicit context_scope(context_handle wanted) noexcept {
    context_handle current = driver::current_context();
    if (current == wanted) return;
    displaced_ = current;
    driver::set_current_context(wanted);
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() {
    if (displaced_) driver::set_current_context(displaced_);
  }

private:
  context_handle displaced_ = nullptr;
};

struct reusables {
  marker_pool markers{false};
  marker_pool timed_markers{true};
  event_clock clock{timed_markers};
  stamp_kernel stamper;
};

/// A device's primary context, which every other library in the process shares, and what Falx
/// keeps in it.
class primary_context {
public:
  explicit primary_context(int device);
  ~primary_context();

  reusables* operator->() { return &*reusables_; }

  const context_handle handle;

private:
  const int device_;
  std::optional<reusables> reusables_;
};

class device final : public adapter::device {
public:
  device(platform& owner, int device_ordinal);

  bool describe(ur_device_info_t query, const answer& out) override;
  ur_falx_target_t target() override;
  std::uint64_t time() override;
  const char* binary_target() const override;
  ur_native_handle_t native() override { return ordinal; }
  const texture_units* textures() override { return driver::textures(); }
  void set_peer_access(adapter::device& peer, bool enabled) override;
  bool peer_supports(adapter::device& peer, ur_exp_peer_info_t what) override;

  /// Created by the first call, which takes a good part of a second.
  primary_context& primary();
  [[nodiscard]] context_scope enter() { return context_scope(primary().handle); }
  platform& family() const;

  const int ordinal;
  const driver::device_facts facts;
  /// Device and managed memory that has been taken from the driver.
  std::atomic<std::size_t> allocated_bytes{0};

private:
  std::mutex primary_mutex_;
  std::optional<primary_context> primary_;
  std::atomic<bool> has_primary_{false};
};

inline device& as_gpu(adapter::device& any) { return static_cast<device&>(any); }

} // namespace falx::adapter::cuda_hip
