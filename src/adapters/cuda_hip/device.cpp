#include "adapters/cuda_hip/device.hpp"

#include "adapters/cuda_hip/platform.hpp"

namespace falx::adapter::cuda_hip {

primary_context::primary_context(int device)
    : handle(driver::retain_context(device)), device_(device), reusables_(std::in_place) {}

primary_context::~primary_context() {
  {
    const context_scope scope(handle);
    reusables_.reset();
  }
  driver::release_context(device_);
}

device::device(platform& owner, int device_ordinal)
    : adapter::device(owner, UR_DEVICE_TYPE_GPU), ordinal(device_ordinal),
      facts(driver::describe(device_ordinal)) {}

platform& device::family() const { return static_cast<platform&>(home); }

primary_context& device::primary() {
  if (!has_primary_.load(std::memory_order_acquire)) {
    const std::scoped_lock lock(primary_mutex_);
    if (!primary_) primary_.emplace(ordinal);
    has_primary_.store(true, std::memory_order_release);
  }
  return *primary_;
}

ur_falx_target_t device::target() {
  ur_falx_target_t result{};
  result.isa = family().identity.isa;
  result.driverVersion = family().identity.version;
  facts.architecture.copy(result.arch, sizeof result.arch - 1);
  return result;
}

std::uint64_t device::time() {
  const auto scope = enter();
  return primary()->clock.now();
}

const char* device::binary_target() const { return family().identity.binary_target; }

void device::set_peer_access(adapter::device& peer, bool enabled) {
  context_handle other = as_gpu(peer).primary().handle;
  const auto scope = enter();
  driver::set_peer_access(other, enabled);
}

bool device::peer_supports(adapter::device& peer, ur_exp_peer_info_t what) {
  return &peer != this && driver::reaches_peer(ordinal, as_gpu(peer).ordinal,
                                               what == UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT);
}

} // namespace falx::adapter::cuda_hip
