#include "adapters/cuda_hip/platform.hpp"

#include "adapters/cuda_hip/context.hpp"
#include "support/settings.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {

platform::platform(driver::identity driver_identity) : identity(std::move(driver_identity)) {
  name = identity.platform_name;
  vendor = identity.vendor;
  version = identity.version_text;
  for (int ordinal = 0; ordinal < identity.device_count; ++ordinal)
    devices.emplace_back(make<device>(*this, ordinal));
}

ref<adapter::context> platform::make_context(std::span<adapter::device* const> members) {
  return make<context>(members, shared_memory_kind());
}

ref<adapter::context> platform::adopt_context(ur_native_handle_t native,
                                              std::span<adapter::device* const> members,
                                              bool owned) {
  std::vector<adapter::device*> candidates(members.begin(), members.end());
  if (members.empty())
    for (const ref<adapter::device>& any : devices) candidates.push_back(any.get());
  for (adapter::device* candidate : candidates) {
    device& owner = as_gpu(*candidate);
    if (reinterpret_cast<ur_native_handle_t>(owner.primary().handle) != native) continue;
    ref<adapter::context> adopted =
        make_context(members.empty() ? std::span(&candidate, 1) : members);
    if (owned) driver::release_context(owner.ordinal);
    return adopted;
  }
  throw failure(UR_RESULT_ERROR_INVALID_CONTEXT,
                "the native context is not the primary context of the device");
}

driver::memory_kind platform::shared_memory_kind() const {
  const auto wanted = settings::choice(identity.shared_usm_setting, {"managed", "host"});
  const auto manages = [](const ref<adapter::device>& any) {
    return as_gpu(*any).facts.managed_memory;
  };
  return (wanted ? wanted == "managed" : std::ranges::all_of(devices, manages))
             ? driver::memory_kind::managed
             : driver::memory_kind::pinned;
}

std::unique_ptr<backend> open_backend() {
  driver::identity identity = driver::open();
  if (identity.device_count == 0)
    throw unavailable("the driver lists no GPU", "check that this user may use the GPU");
  auto opened = std::make_unique<backend>();
  opened->platforms.emplace_back(make<platform>(std::move(identity)));
  return opened;
}

} // namespace falx::adapter::cuda_hip
