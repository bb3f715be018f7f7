#include "cuda/fake/state.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

struct falx::adapter::cuda_hip::opaque_context {
  int references = 0;
  bool reaches_peer = false;
  counted* alive = nullptr;
};

namespace {

constexpr int device_count = 2;
falx::adapter::cuda_hip::opaque_context contexts[device_count];
thread_local context_handle current = nullptr;

constexpr std::pair<int, int> attributes[] = {
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 0x7fff'ffff},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65'535},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65'535},
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 65'536},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65'536},
    {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1'500'000},
    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 8},
    {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
    {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 1},
    {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2'000'000},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 256},
    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1 << 20},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 0},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, local_bytes},
    {CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, 0x1234'10de}};

int device_call(const char* name, int device, const std::function<void()>& body) {
  if (device < 0 || device >= device_count) return CUDA_ERROR_INVALID_DEVICE;
  return call(name, body, needs::init);
}

} // namespace

int falx::test::fake_cuda::current_device() {
  require(current && current->references > 0, CUDA_ERROR_INVALID_CONTEXT);
  return current - contexts;
}

context_handle falx::test::fake_cuda::context_of(int device) { return &contexts[device]; }

int cuDeviceGetCount(int* count) {
  return device_call(__func__, 0, [&] { *count = device_count; });
}

int cuDeviceGetName(char* name, int size, int device) {
  return device_call(__func__, device, [&] { std::snprintf(name, size, "Fake GPU %d", device); });
}

int cuDeviceGetUuid_v2(device_uuid* uuid, int device) {
  return device_call(__func__, device, [&] { uuid->fill(device + 1); });
}

int cuDeviceGetPCIBusId(char* id, int size, int device) {
  return device_call(__func__, device, [&] { std::snprintf(id, size, "0000:A%d:00.0", device); });
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return device_call(__func__, device, [&] { *bytes = memory_bytes; });
}

int cuDeviceGetAttribute(int* value, int which, int device) {
  return device_call(__func__, device, [&] {
    const auto* found = std::ranges::find(attributes, which, &std::pair<int, int>::first);
    require(found != std::end(attributes));
    *value = found->second;
  });
}

int cuDeviceGetP2PAttribute(int* value, int which, int device, int peer) {
  return device_call(__func__, device, [&] {
    require(device != peer, CUDA_ERROR_INVALID_DEVICE);
    *value = which == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
  });
}

int cuDevicePrimaryCtxRetain(context_handle* context, int device) {
  return device_call(__func__, device, [&] {
    *context = &contexts[device];
    if (contexts[device].references++ == 0) contexts[device].alive = new counted;
  });
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  return device_call(__func__, device, [&] {
    require(contexts[device].references > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (--contexts[device].references > 0) return;
    delete contexts[device].alive;
    contexts[device] = {};
  });
}

int cuCtxGetCurrent(context_handle* context) {
  return call(__func__, [&] { *context = current; }, needs::init);
}

int cuCtxSetCurrent(context_handle context) {
  return call(__func__, [&] { current = context; }, needs::init);
}

int cuCtxGetDevice(int* device) {
  return call(__func__, [&] { *device = current_device(); });
}

int cuCtxGetStreamPriorityRange(int* lowest, int* highest) {
  return call(__func__, [&] {
    *lowest = 0;
    *highest = -5;
  });
}

int cuCtxEnablePeerAccess(context_handle peer, unsigned) {
  return call(__func__, [&] {
    require(peer != current, CUDA_ERROR_INVALID_DEVICE);
    require(!std::exchange(current->reaches_peer, true), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  });
}

int cuCtxDisablePeerAccess(context_handle) {
  return call(__func__, [&] {
    require(std::exchange(current->reaches_peer, false), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  });
}
