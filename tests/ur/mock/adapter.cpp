// An adapter with no device behind it: one platform with a CPU, which splits in two, and a GPU.

#include "ur/adapter/tables.hpp"
#include "ur/mock/controls.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

extern "C" {
[[gnu::visibility("default")]] falx::test::mock_controls falx_mock_controls;
}

struct ur_adapter_handle_t_ : falx::ur::handle {};
struct ur_platform_handle_t_ : falx::ur::handle {};
struct ur_device_handle_t_ : falx::ur::handle {
  ur_device_type_t type = UR_DEVICE_TYPE_CPU;
};
struct ur_context_handle_t_ : falx::ur::handle {};
struct ur_queue_handle_t_ : falx::ur::handle {};

namespace {

using falx::test::mock_allocation_bytes;
constexpr auto success = UR_RESULT_SUCCESS;
auto& controls = falx_mock_controls;

struct objects {
  ur_adapter_handle_t_ adapter;
  std::array<ur_platform_handle_t_, 1> platforms;
  std::array<ur_device_handle_t_, 2> devices{{{}, {{}, UR_DEVICE_TYPE_GPU}}};
  std::array<ur_device_handle_t_, 2> halves;
  ur_context_handle_t_ context;
  ur_queue_handle_t_ queue;
  std::array<char, mock_allocation_bytes> memory{};
};

objects& the() {
  static objects instance;
  return instance;
}

template <class T> ur_result_t answer(T value, void* place, size_t* size) {
  if (place) *static_cast<T*>(place) = value;
  if (size) *size = sizeof(T); // NOLINT(bugprone-sizeof-expression): an answer may be a handle
  return success;
}

template <class T>
ur_result_t list(std::span<T> all, uint32_t capacity, T** handles, uint32_t* total) {
  if (total) *total = all.size();
  for (std::size_t index = 0; handles && index < std::min<std::size_t>(capacity, all.size());
       ++index)
    handles[index] = &all[index];
  return success;
}

void add_adapter(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  table.Adapter.pfnGet = [](uint32_t, ur_adapter_handle_t* adapter, uint32_t* count) {
    ++controls.starts;
    *count = controls.adapter_count;
    if (controls.get_result != success || *count != 1) return controls.get_result;
    ++controls.references;
    *adapter = &the().adapter;
    return success;
  };
  table.Adapter.pfnRetain = [](auto) {
    ++controls.references;
    return success;
  };
  table.Adapter.pfnRelease = [](auto) {
    --controls.references;
    return success;
  };
  table.Adapter.pfnGetInfo = [](auto, auto, size_t, void* value, size_t* size) {
    return answer(controls.backend, value, size);
  };
  falx.pfnAdapterGetFailure = [](const char** reason, const char** remedy) {
    *reason = controls.reason;
    *remedy = controls.remedy;
    return success;
  };
}

void add_devices(ur_dditable_t& table) {
  table.Platform.pfnGet = [](auto, auto... room) {
    return list<ur_platform_handle_t_>(the().platforms, room...);
  };
  table.Platform.pfnGetInfo = [](auto, auto query, size_t, void* value, size_t* size) {
    return query == UR_PLATFORM_INFO_BACKEND ? answer(controls.backend, value, size)
                                             : answer(&the().adapter, value, size);
  };
  table.Device.pfnGet = [](auto, ur_device_type_t type, auto... room) {
    const std::span<ur_device_handle_t_> all = the().devices;
    return list(type == UR_DEVICE_TYPE_GPU ? all.last(1) : all, room...);
  };
  table.Device.pfnGetInfo = [](auto device, auto, size_t, void* value, size_t* size) {
    return answer(device->type, value, size);
  };
  table.Device.pfnPartition = [](auto device, auto, auto... room) {
    return device == the().devices.data() ? list<ur_device_handle_t_>(the().halves, room...)
                                          : UR_RESULT_ERROR_DEVICE_PARTITION_FAILED;
  };
  table.Device.pfnRetain = table.Device.pfnRelease = [](auto) { return success; };
}

void add_work(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  table.Context.pfnCreate = [](auto, auto, auto, ur_context_handle_t* context) {
    return answer(&the().context, context, nullptr);
  };
  table.Context.pfnRetain = [](auto) { return success; };
  table.Context.pfnRelease = [](auto) { return controls.release_result; };
  table.Queue.pfnCreate = [](auto, auto, auto, ur_queue_handle_t* queue) {
    return answer(&the().queue, queue, nullptr);
  };
  table.Queue.pfnGetInfo = [](auto, auto, size_t, void* value, size_t* size) {
    return answer(&the().context, value, size);
  };
  table.Queue.pfnRelease = table.Queue.pfnFlush = [](auto) { return success; };
  table.USM.pfnHostAlloc = [](auto, auto, auto, size_t, void** memory) {
    return answer<void*>(the().memory.data(), memory, nullptr);
  };
  table.USM.pfnFree = [](auto, auto) { return success; };
  table.USM.pfnGetMemAllocInfo = [](auto, const void* at, auto query, size_t, auto... out) {
    const auto base = reinterpret_cast<uintptr_t>(the().memory.data());
    if (query == UR_USM_ALLOC_INFO_SIZE) return answer(mock_allocation_bytes, out...);
    if (query == UR_USM_ALLOC_INFO_BASE_PTR) return answer(base, out...);
    const bool is_inside = reinterpret_cast<uintptr_t>(at) - base < mock_allocation_bytes;
    return answer(is_inside ? UR_USM_TYPE_HOST : UR_USM_TYPE_UNKNOWN, out...);
  };
  table.Enqueue.pfnUSMMemcpy = [](auto...) {
    ++controls.copies;
    return success;
  };
  falx.pfnEnqueueKernel = [](auto...) {
    ++controls.launches;
    return success;
  };
}

} // namespace

void falx::ur::fill_tables(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  add_adapter(table, falx);
  add_devices(table);
  add_work(table, falx);
}
