#include "adapters/common/device.hpp"

#include "adapters/common/context.hpp"

#include <ctime>

namespace falx::adapter {

std::uint64_t host_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000ULL + now.tv_nsec;
}

std::vector<ref<device>> device::partition(std::span<const ur_device_partition_property_t>) {
  unsupported("partitioning");
}

void device::set_peer_access(device&, bool) { unsupported("peer access"); }

bool device::peer_supports(device&, ur_exp_peer_info_t) { return false; }

ref<context> platform::adopt_context(ur_native_handle_t native, std::span<device* const>, bool) {
  return from_own_native<context>(native);
}

ref<device> platform::adopt_device(ur_native_handle_t native) {
  for (const ref<device>& candidate : devices)
    if (candidate->native() == native) return candidate;
  return {};
}

} // namespace falx::adapter
