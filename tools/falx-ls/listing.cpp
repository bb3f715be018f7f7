#include "listing.hpp"

#include <sycl/exception.hpp>
#include <sycl/platform.hpp>

#include <optional>

namespace falx::ls {
namespace {

namespace info = sycl::info::device;

std::vector<property> properties_of(const sycl::device& device) {
  std::vector<std::string> aspects;
  for (const sycl::aspect aspect : device.get_info<info::aspects>())
    aspects.emplace_back(sycl::ext::falx::get_name(aspect));
  return {
      {"vendor", device.get_info<info::vendor>()},
      {"vendor_id", device.get_info<info::vendor_id>()},
      {"version", device.get_info<info::version>()},
      {"driver_version", device.get_info<info::driver_version>()},
      {"platform_version", device.get_platform().get_info<sycl::info::platform::version>()},
      {"compute_units", device.get_info<info::max_compute_units>()},
      {"global_memory_bytes", device.get_info<info::global_mem_size>()},
      {"local_memory_bytes", device.get_info<info::local_mem_size>()},
      {"max_work_group_size", device.get_info<info::max_work_group_size>()},
      {"sub_group_sizes", device.get_info<info::sub_group_sizes>()},
      {"aspects", aspects},
  };
}

/// SYCL_DEVICE_TYPE can leave devices in the list and yet none to select.
std::optional<sycl::device> default_device() {
  try {
    return sycl::device();
  } catch (const sycl::exception&) {
    return std::nullopt;
  }
}

} // namespace

listing list_devices() {
  listing found{.absences = sycl::ext::falx::get_absences()};
  const std::optional<sycl::device> chosen = default_device();
  for (const sycl::device& device : sycl::device::get_devices())
    found.devices.push_back({sycl::ext::falx::get_label(device), device.get_info<info::name>(),
                             device.get_platform().get_info<sycl::info::platform::name>(),
                             chosen == device, properties_of(device)});
  return found;
}

} // namespace falx::ls
