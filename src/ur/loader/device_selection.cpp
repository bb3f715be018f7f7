#include "ur/loader/device_selection.hpp"

#include "selection/device_selector.hpp"
#include "support/settings.hpp"
#include "ur/loader/dispatch.hpp"

#include <algorithm>

namespace falx::ur {
namespace {

using selection::device_selector;

/// The whole list from a slot that takes a capacity, an array and a place for the total.
template <class Handle, class Slot, class... Question>
std::vector<Handle> list_from(Slot slot, Question... question) {
  uint32_t count = 0;
  if (call_slot(slot, question..., 0U, nullptr, &count) || count == 0) return {};
  std::vector<Handle> handles(count);
  if (call_slot(slot, question..., count, handles.data(), nullptr)) return {};
  return handles;
}

device_selection::devices devices_of(ur_platform_handle_t platform, ur_device_type_t type) {
  return list_from<ur_device_handle_t>(tables_of(platform).Device.pfnGet, platform, type);
}

std::optional<selection::backend> backend_of(ur_platform_handle_t platform) {
  const auto query = tables_of(platform).Platform.pfnGetInfo;
  switch (
      ask<ur_backend_t>(query, platform, UR_PLATFORM_INFO_BACKEND).value_or(UR_BACKEND_UNKNOWN)) {
  case UR_BACKEND_NATIVE_CPU: return selection::backend::native_cpu;
  case UR_BACKEND_CUDA: return selection::backend::cuda;
  case UR_BACKEND_OPENCL: return selection::backend::opencl;
  case UR_BACKEND_LEVEL_ZERO: return selection::backend::level_zero;
  case UR_BACKEND_HIP: return selection::backend::hip;
  default: return std::nullopt;
  }
}

selection::device_type type_of(ur_device_handle_t device) {
  const auto query = tables_of(device).Device.pfnGetInfo;
  switch (ask<ur_device_type_t>(query, device, UR_DEVICE_INFO_TYPE).value_or(UR_DEVICE_TYPE_ALL)) {
  case UR_DEVICE_TYPE_CPU: return selection::device_type::cpu;
  case UR_DEVICE_TYPE_GPU: return selection::device_type::gpu;
  case UR_DEVICE_TYPE_FPGA: return selection::device_type::accelerator;
  default: return selection::device_type::other;
  }
}

/// A selector counts a back end's devices across all its platforms.
device_selection::devices devices_of_backend(ur_platform_handle_t platform) {
  const ur_platform_dditable_t& table = tables_of(platform).Platform;
  const auto owner = ask<ur_adapter_handle_t>(table.pfnGetInfo, platform, UR_PLATFORM_INFO_ADAPTER);
  device_selection::devices all;
  for (auto* const each :
       owner ? list_from<ur_platform_handle_t>(table.pfnGet, *owner) : std::vector{platform}) {
    const device_selection::devices own = devices_of(each, UR_DEVICE_TYPE_ALL);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

} // namespace

device_selection::~device_selection() {
  for (const auto& [whole, parts] : parts_)
    for (auto* const part : parts) call_slot(tables_of(part).Device.pfnRelease, part);
}

const device_selection::devices& device_selection::parts_of(ur_device_handle_t device) {
  const auto [place, is_new] = parts_.try_emplace(device);
  if (is_new) {
    ur_device_partition_property_t how{UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
    how.value.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE;
    const ur_device_partition_properties_t properties{UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES,
                                                      nullptr, &how, 1};
    place->second =
        list_from<ur_device_handle_t>(tables_of(device).Device.pfnPartition, device, &properties);
  }
  return place->second;
}

device_selection::devices device_selection::select(ur_platform_handle_t platform,
                                                   ur_device_type_t type) {
  const std::optional<std::string> text = settings::text(device_selector::setting);
  const device_selector selector(text.value_or(""));
  const auto backend = backend_of(platform);
  // No selector can name a back end that Falx does not know.
  if (!backend) return text ? devices{} : devices_of(platform, type);

  devices selected;
  std::vector<unsigned> path;
  const auto visit = [&](const auto& self, ur_device_handle_t device, unsigned root) -> void {
    if (selector.selects({*backend, type_of(device), root, path})) selected.push_back(device);
    if (path.size() == selector.depth(*backend)) return;
    path.push_back(0);
    for (auto* const part : parts_of(device)) {
      self(self, part, root);
      ++path.back();
    }
    path.pop_back();
  };
  const devices roots = devices_of_backend(platform);
  for (auto* const device : devices_of(platform, type))
    visit(visit, device, std::ranges::find(roots, device) - roots.begin());
  return selected;
}

} // namespace falx::ur
