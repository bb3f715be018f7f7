// Platforms, devices and contexts.
#include "adapters/common/backend.hpp"
#include "adapters/common/calls/boundary.hpp"

#include <algorithm>

namespace falx::adapter::calls {
namespace {

bool platform_info(platform& subject, ur_platform_info_t query, answer out) {
  switch (query) {
  case UR_PLATFORM_INFO_NAME: return out.text(subject.name);
  case UR_PLATFORM_INFO_VENDOR_NAME: return out.text(subject.vendor);
  case UR_PLATFORM_INFO_VERSION: return out.text(subject.version);
  case UR_PLATFORM_INFO_EXTENSIONS: return out.text("");
  case UR_PLATFORM_INFO_PROFILE: return out.text("FULL_PROFILE");
  case UR_PLATFORM_INFO_BACKEND: return out.as<ur_backend_t>(backend_id);
  case UR_PLATFORM_INFO_ADAPTER: return out.as<ur_adapter_handle_t>(adapter_handle());
  default: return false;
  }
}

void api_version(platform&, ur_api_version_t* out) { *out = UR_API_VERSION_CURRENT; }

void backend_option(platform&, std::string_view option, const char** out) {
  constexpr std::array<std::string_view, 5> known{"", "-O0", "-O1", "-O2", "-O3"};
  if (std::find(known.begin(), known.end(), option) == known.end())
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "unknown compiler option ", option);
  *out = "";
}

void get_devices(platform& subject, ur_device_type_t type, std::uint32_t room,
                 ur_device_handle_t* out, std::uint32_t* count) {
  if (out && room == 0) throw failure(UR_RESULT_ERROR_INVALID_SIZE, "there is room for no device");
  std::uint32_t found = 0;
  for (const ref<device>& candidate : subject.devices) {
    const bool is_default = type == UR_DEVICE_TYPE_DEFAULT && found == 0;
    if (type != UR_DEVICE_TYPE_ALL && type != candidate->type && !is_default) continue;
    if (out && found < room) out[found] = candidate.get();
    ++found;
  }
  if (count) *count = found;
}

/// Less than the device gives at once, which leaves room to align a block and for a gap round it.
std::uint64_t largest_allocation(device& subject) {
  constexpr std::uint64_t headroom = 64 << 10;
  std::uint64_t limit = 0;
  subject.describe(UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE, {sizeof limit, &limit, nullptr});
  return limit - std::min(limit, headroom);
}

bool device_info(device& subject, ur_device_info_t query, answer out) {
  if (query == UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE)
    return out.as<std::uint64_t>(largest_allocation(subject));
  return subject.describe(query, out) || describe_by_default(subject, query, out);
}

void retain_device(device& subject) {
  if (subject.parent) subject.retain();
}

void release_device(device& subject) {
  if (subject.parent) subject.release();
}

void partition(device& subject, const ur_device_partition_properties_t* how, std::uint32_t room,
               ur_device_handle_t* out, std::uint32_t* count) {
  std::vector<ref<device>> parts = subject.partition({how->pProperties, how->PropCount});
  if (count) *count = parts.size();
  for (std::size_t index = 0; out && index < std::min<std::size_t>(room, parts.size()); ++index)
    out[index] = parts[index].detach();
}

void select_binary(device& subject, const ur_device_binary_t* binaries, std::uint32_t count,
                   std::uint32_t* out) {
  if (count == 0) throw failure(UR_RESULT_ERROR_INVALID_SIZE, "there is no binary to select");
  for (const std::string_view wanted : {subject.binary_target(), UR_DEVICE_BINARY_TARGET_UNKNOWN})
    for (std::uint32_t index = 0; index < count; ++index)
      if (binaries[index].pDeviceTargetSpec == wanted) {
        *out = index;
        return;
      }
  throw failure(UR_RESULT_ERROR_INVALID_BINARY, "no binary is for ", subject.binary_target());
}

void timestamps(device& subject, std::uint64_t* on_device, std::uint64_t* on_host) {
  if (on_device) *on_device = subject.time();
  if (on_host) *on_host = host_time();
}

void get_target(device& subject, ur_falx_target_t* out) { *out = subject.target(); }

template <bool enabled> void set_peer_access(device& subject, device& peer) {
  subject.set_peer_access(peer, enabled);
}

bool peer_info(device& subject, device& peer, ur_exp_peer_info_t query, answer out) {
  return out.as<int>(subject.peer_supports(peer, query));
}

void create_context(std::uint32_t count, const ur_device_handle_t* handles,
                    const ur_context_properties_t*, ur_context_handle_t* out) {
  const std::vector<device*> members = devices_of(count, handles);
  for (const device* member : members)
    if (&member->home != &members.front()->home)
      throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "a context's devices must share a platform");
  *out = members.front()->home.make_context(members).detach();
}

bool context_info(context& subject, ur_context_info_t query, answer out) {
  switch (query) {
  case UR_CONTEXT_INFO_NUM_DEVICES: return out.as<std::uint32_t>(subject.devices.size());
  case UR_CONTEXT_INFO_DEVICES: return answer_devices(subject.devices, out);
  case UR_CONTEXT_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  case UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT:
  case UR_CONTEXT_INFO_USM_FILL2D_SUPPORT: return out.flag(true);
  default: return false;
  }
}

void add_deleter(context& subject, ur_context_extended_deleter_t deleter, void* data) {
  subject.add_deleter(deleter, data);
}

} // namespace

std::vector<device*> devices_of(std::uint32_t count, const ur_device_handle_t* handles) {
  if (count == 0) throw failure(UR_RESULT_ERROR_INVALID_SIZE, "the list of devices is empty");
  std::vector<device*> devices;
  for (ur_device_handle_t handle : std::span(handles, count))
    devices.push_back(static_cast<device*>(handle));
  return devices;
}

bool answer_devices(std::span<const ref<device>> devices, const answer& out) {
  std::vector<ur_device_handle_t> handles;
  for (const ref<device>& member : devices) handles.push_back(member.get());
  return out.list<ur_device_handle_t>(handles);
}

void add_device_calls(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  table.Platform.pfnGetInfo = entry<platform_info>();
  table.Platform.pfnGetApiVersion = entry<api_version>();
  table.Platform.pfnGetBackendOption = entry<backend_option>();
  table.Platform.pfnGetNativeHandle = entry<native_handle<platform>>();

  table.Device.pfnGet = entry<get_devices>();
  table.Device.pfnGetInfo = entry<device_info>();
  table.Device.pfnRetain = entry<retain_device>();
  table.Device.pfnRelease = entry<release_device>();
  table.Device.pfnPartition = entry<partition>();
  table.Device.pfnSelectBinary = entry<select_binary>();
  table.Device.pfnGetNativeHandle = entry<native_handle<device>>();
  table.Device.pfnGetGlobalTimestamps = entry<timestamps>();
  table.UsmP2PExp.pfnEnablePeerAccessExp = entry<set_peer_access<true>>();
  table.UsmP2PExp.pfnDisablePeerAccessExp = entry<set_peer_access<false>>();
  table.UsmP2PExp.pfnPeerAccessGetInfoExp = entry<peer_info>();
  falx.pfnDeviceGetTarget = entry<get_target>();

  table.Context.pfnCreate = entry<create_context>();
  table.Context.pfnRetain = entry<retain<context>>();
  table.Context.pfnRelease = entry<release<context>>();
  table.Context.pfnGetInfo = entry<context_info>();
  table.Context.pfnGetNativeHandle = entry<native_handle<context>>();
  table.Context.pfnSetExtendedDeleter = entry<add_deleter>();
}

} // namespace falx::adapter::calls
