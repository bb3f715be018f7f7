// HIP's functions on top of the CUDA driver, so that the HIP adapter's host logic can run without
// an AMD GPU. The two number their errors alike.
#include "adapters/cuda/parameters.hpp"
#include "adapters/hip/api.hpp"
#include "support/exit_handlers.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

using namespace falx::adapter::cuda;
using namespace falx::adapter::hip;
using std::size_t;

namespace {

thread_local int current_device = 0;

} // namespace

#pragma GCC visibility push(default)
extern "C" {
#define FALX_DECLARE(name, ...) int name(__VA_ARGS__);
FALX_CUDA_FUNCTIONS(FALX_DECLARE)
FALX_HIP_FUNCTIONS(FALX_DECLARE)
FALX_HIP_6_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE
const char* hipGetErrorName(int);
}
#pragma GCC visibility pop

namespace {

context_handle context_of(int device) {
  static std::mutex mutex;
  static std::array<context_handle, 64> contexts{};
  const std::lock_guard lock(mutex);
  if (!contexts.at(device)) cuDevicePrimaryCtxRetain(&contexts[device], device);
  return contexts[device];
}

kernel_node for_cuda(const kernel_parameters& launch) {
  return {launch.function,
          {launch.grid[0], launch.grid[1], launch.grid[2]},
          {launch.block[0], launch.block[1], launch.block[2]},
          launch.shared_bytes,
          launch.arguments};
}

int first_failure(int result, const auto& next) { return result != 0 ? result : next(); }

} // namespace

/// In HIP a thread always has a current device.
#define ON_DEVICE(call)                                                                            \
  first_failure(cuCtxSetCurrent(context_of(current_device)), [&] { return call; })

const char* hipGetErrorName(int result) {
  const char* name = "unknown";
  cuGetErrorName(result, &name);
  return name;
}

int hipInit(unsigned flags) {
  // As the CUDA adapter does, so that kernels can still be loaded once main has returned.
  falx::postpone_exit_handlers("libcuda.so.1");
  falx::postpone_exit_handlers("libnvidia-ptxjitcompiler.so");
  dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_NODELETE);
  return cuInit(flags);
}

int hipGetDeviceCount(int* count) { return cuDeviceGetCount(count); }
int hipDeviceGetName(char* text, int size, int device) {
  return cuDeviceGetName(text, size, device);
}
int hipDeviceGetUuid(device_uuid* uuid, int device) { return cuDeviceGetUuid_v2(uuid, device); }
int hipDeviceTotalMem(size_t* bytes, int device) { return cuDeviceTotalMem_v2(bytes, device); }

int hipDeviceGetPCIBusId(char* text, int size, int device) {
  return cuDeviceGetPCIBusId(text, size, device);
}

int hipRuntimeGetVersion(int* version) {
  *version = 60'300'000;
  return 0;
}

int hipGetDevice(int* device) {
  *device = current_device;
  return 0;
}

int hipSetDevice(int device) {
  current_device = device;
  return 0;
}

int hipDeviceGetAttribute(int* value, int which, int device) {
  static const std::map<int, int> twins{
      {hipDeviceAttributeEccEnabled, CU_DEVICE_ATTRIBUTE_ECC_ENABLED},
      {hipDeviceAttributeClockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
      {hipDeviceAttributeConcurrentManagedAccess, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
      {hipDeviceAttributeHostNativeAtomicSupported,
       CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED},
      {hipDeviceAttributeIntegrated, CU_DEVICE_ATTRIBUTE_INTEGRATED},
      {hipDeviceAttributeL2CacheSize, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
      {hipDeviceAttributeManagedMemory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY},
      {hipDeviceAttributeMaxBlockDimX, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
      {hipDeviceAttributeMaxBlockDimY, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
      {hipDeviceAttributeMaxBlockDimZ, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
      {hipDeviceAttributeMaxGridDimX, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
      {hipDeviceAttributeMaxGridDimY, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
      {hipDeviceAttributeMaxGridDimZ, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
      {hipDeviceAttributeMaxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
      {hipDeviceAttributeMemoryBusWidth, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
      {hipDeviceAttributeMemoryClockRate, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
      {hipDeviceAttributeMultiprocessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {hipDeviceAttributeMaxRegistersPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
      {hipDeviceAttributeTotalConstantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY},
      {hipDeviceAttributeWarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE}};
  if (which == hipDeviceAttributeManagedMemory && std::getenv("FALX_TEST_NO_HMM"))
    return *value = 0;
  if (which != hipDeviceAttributeMaxSharedMemoryPerBlock)
    return cuDeviceGetAttribute(value, twins.at(which), device);
  *value = 48 << 10; // What a CUDA launch may take without asking first.
  return 0;
}

int hipGetDevicePropertiesR0600(device_properties* properties, int device) {
  int major = 0;
  int minor = 0;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  const int result =
      cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  std::snprintf(properties->architecture, sizeof properties->architecture, "sm_%d%d:xnack-", major,
                minor);
  return result;
}

int hipDeviceGetP2PAttribute(int* value, int which, int device, int peer) {
  return cuDeviceGetP2PAttribute(value,
                                 which == hipDevP2PAttrAccessSupported
                                     ? CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED
                                     : CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED,
                                 device, peer);
}

int hipStreamGetDevice(stream_handle stream, int* device) {
  context_handle owner = nullptr;
  return first_failure(ON_DEVICE(cuStreamGetCtx(stream, &owner)), [&] {
    cuCtxSetCurrent(owner);
    return cuCtxGetDevice(device);
  });
}

int hipPointerGetAttributes(pointer_attributes* found, const void* address) {
  constexpr int asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                           CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  *found = {};
  // CUDA's numbers for host and device memory are ROCm 6's.
  void* const values[] = {&found->type, &found->managed, &found->device};
  return ON_DEVICE(cuPointerGetAttributes(std::size(asked), asked, values, address));
}

int hipMemGetAddressRange(void** start, size_t* size, const void* address) {
  constexpr int asked[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void* const values[] = {static_cast<void*>(start), size};
  return ON_DEVICE(cuPointerGetAttributes(std::size(asked), asked, values, address));
}

int hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                     size_t height, int, stream_handle stream) {
  const box_copy box = as_box({to, from, width, height, 1, {to_pitch}, {from_pitch}});
  return ON_DEVICE(cuMemcpy3DAsync_v2(&box, stream));
}

int hipModuleLaunchKernel(function_handle function, unsigned groups_x, unsigned groups_y,
                          unsigned groups_z, unsigned size_x, unsigned size_y, unsigned size_z,
                          unsigned local_bytes, stream_handle stream, const void* const* arguments,
                          void** extra) {
  const launch_config config{
      {groups_x, groups_y, groups_z}, {size_x, size_y, size_z}, local_bytes, stream};
  return ON_DEVICE(cuLaunchKernelEx(&config, function, arguments, extra));
}

int hipGraphAddKernelNode(node_handle* made, graph_handle graph, const node_handle* after,
                          size_t count, const kernel_parameters* launch) {
  const kernel_node node = for_cuda(*launch);
  return ON_DEVICE(cuGraphAddKernelNode_v2(made, graph, after, count, &node));
}

int hipGraphExecKernelNodeSetParams(executable_handle executable, node_handle changed,
                                    const kernel_parameters* launch) {
  const kernel_node node = for_cuda(*launch);
  return ON_DEVICE(cuGraphExecKernelNodeSetParams_v2(executable, changed, &node));
}

int hipGraphAddMemcpyNode1D(node_handle* made, graph_handle graph, const node_handle* after,
                            size_t count, void* to, const void* from, size_t size, int) {
  box_copy box = as_box({to, from, size});
  for (box_copy::side* side : {&box.from, &box.to})
    if (pointer_attributes found{};
        hipPointerGetAttributes(&found, side->address) == 0 && found.managed)
      side->memory_type = CU_MEMORYTYPE_DEVICE;
  return ON_DEVICE(
      cuGraphAddMemcpyNode(made, graph, after, count, &box, context_of(current_device)));
}

int hipGraphAddMemsetNode(node_handle* made, graph_handle graph, const node_handle* after,
                          size_t count, const fill_parameters* rows) {
  const fill_node node{rows->to,    rows->pitch, rows->value, rows->element_bytes,
                       rows->count, rows->height};
  return ON_DEVICE(
      cuGraphAddMemsetNode(made, graph, after, count, &node, context_of(current_device)));
}

// clang-format off
#define FORWARD(declaration, call) int declaration { return ON_DEVICE(call); }
FORWARD(hipDeviceGetStreamPriorityRange(int* low, int* high), cuCtxGetStreamPriorityRange(low, high))
FORWARD(hipDeviceEnablePeerAccess(int peer, unsigned flags), cuCtxEnablePeerAccess(context_of(peer), flags))
FORWARD(hipDeviceDisablePeerAccess(int peer), cuCtxDisablePeerAccess(context_of(peer)))
FORWARD(hipMemGetInfo(size_t* available, size_t* total), cuMemGetInfo_v2(available, total))
FORWARD(hipMalloc(void** at, size_t size), cuMemAlloc_v2(at, size))
FORWARD(hipMallocManaged(void** at, size_t size, unsigned flags), cuMemAllocManaged(at, size, flags))
FORWARD(hipHostMalloc(void** at, size_t size, unsigned), cuMemAllocHost_v2(at, size))
FORWARD(hipFree(void* at), cuMemFree_v2(at))
FORWARD(hipHostFree(void* at), cuMemFreeHost(at))
FORWARD(hipHostRegister(void* at, size_t size, unsigned flags), cuMemHostRegister_v2(at, size, flags))
FORWARD(hipHostGetDevicePointer(void** twin, void* at, unsigned flags), cuMemHostGetDevicePointer_v2(twin, at, flags))
FORWARD(hipHostUnregister(void* at), cuMemHostUnregister(at))
FORWARD(hipMemcpyAsync(void* to, const void* from, size_t size, int, stream_handle on), cuMemcpyAsync(to, from, size, on))
FORWARD(hipMemsetD8Async(void* to, unsigned char value, size_t count, stream_handle on), cuMemsetD8Async(to, value, count, on))
FORWARD(hipMemsetD16Async(void* to, unsigned short value, size_t count, stream_handle on), cuMemsetD16Async(to, value, count, on))
FORWARD(hipMemsetD32Async(void* to, int value, size_t count, stream_handle on), cuMemsetD32Async(to, value, count, on))
FORWARD(hipMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, stream_handle on), cuMemsetD2D8Async(to, pitch, value, width, height, on))
FORWARD(hipMemPrefetchAsync(const void* at, size_t size, int device, stream_handle on), cuMemPrefetchAsync_v2(at, size, {CU_MEM_LOCATION_TYPE_DEVICE, device}, 0, on))
FORWARD(hipStreamCreateWithPriority(stream_handle* made, unsigned flags, int priority), cuStreamCreateWithPriority(made, flags, priority))
FORWARD(hipStreamDestroy(stream_handle stream), cuStreamDestroy_v2(stream))
FORWARD(hipStreamSynchronize(stream_handle stream), cuStreamSynchronize(stream))
FORWARD(hipStreamQuery(stream_handle stream), cuStreamQuery(stream))
FORWARD(hipStreamWaitEvent(stream_handle stream, event_handle event, unsigned flags), cuStreamWaitEvent(stream, event, flags))
FORWARD(hipEventCreateWithFlags(event_handle* made, unsigned flags), cuEventCreate(made, flags))
FORWARD(hipEventDestroy(event_handle event), cuEventDestroy_v2(event))
FORWARD(hipEventRecord(event_handle event, stream_handle stream), cuEventRecord(event, stream))
FORWARD(hipEventSynchronize(event_handle event), cuEventSynchronize(event))
FORWARD(hipEventQuery(event_handle event), cuEventQuery(event))
FORWARD(hipEventElapsedTime(float* time, event_handle from, event_handle to), cuEventElapsedTime(time, from, to))
FORWARD(hipGraphCreate(graph_handle* made, unsigned flags), cuGraphCreate(made, flags))
FORWARD(hipGraphDestroy(graph_handle graph), cuGraphDestroy(graph))
FORWARD(hipGraphAddEmptyNode(node_handle* made, graph_handle graph, const node_handle* after, size_t count), cuGraphAddEmptyNode(made, graph, after, count))
FORWARD(hipGraphInstantiateWithFlags(executable_handle* made, graph_handle graph, unsigned long long flags), cuGraphInstantiateWithFlags(made, graph, flags))
FORWARD(hipGraphExecDestroy(executable_handle executable), cuGraphExecDestroy(executable))
FORWARD(hipGraphLaunch(executable_handle executable, stream_handle stream), cuGraphLaunch(executable, stream))
FORWARD(hipModuleLoadData(module_handle* made, const void* code), cuModuleLoadData(made, code))
FORWARD(hipModuleUnload(module_handle loaded), cuModuleUnload(loaded))
FORWARD(hipModuleGetFunction(function_handle* found, module_handle loaded, const char* name), cuModuleGetFunction(found, loaded, name))
FORWARD(hipModuleGetGlobal(void** at, size_t* size, module_handle loaded, const char* name), cuModuleGetGlobal_v2(at, size, loaded, name))
FORWARD(hipFuncGetAttribute(int* value, int which, function_handle function), cuFuncGetAttribute(value, which, function))
FORWARD(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* count, function_handle function, int size, size_t bytes), cuOccupancyMaxActiveBlocksPerMultiprocessor(count, function, size, bytes))
// clang-format on
