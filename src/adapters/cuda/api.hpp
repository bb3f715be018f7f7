// The part of the CUDA driver API that Falx uses, so that building needs no toolkit. Enumerations
// are `int`, and device addresses are pointers. A test compares all of it with cuda.h.
#pragma once

#include "adapters/cuda_hip/handles.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

// clang-format off
#define FALX_CUDA_CONSTANTS(X) \
  X(CUDA_SUCCESS, 0) \
  X(CUDA_ERROR_INVALID_VALUE, 1) \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2) \
  X(CUDA_ERROR_NOT_INITIALIZED, 3) \
  X(CUDA_ERROR_DEINITIALIZED, 4) \
  X(CUDA_ERROR_STUB_LIBRARY, 34) \
  X(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, 36) \
  X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46) \
  X(CUDA_ERROR_NO_DEVICE, 100) \
  X(CUDA_ERROR_INVALID_DEVICE, 101) \
  X(CUDA_ERROR_INVALID_IMAGE, 200) \
  X(CUDA_ERROR_INVALID_CONTEXT, 201) \
  X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209) \
  X(CUDA_ERROR_ECC_UNCORRECTABLE, 214) \
  X(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, 217) \
  X(CUDA_ERROR_INVALID_PTX, 218) \
  X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222) \
  X(CUDA_ERROR_INVALID_HANDLE, 400) \
  X(CUDA_ERROR_NOT_FOUND, 500) \
  X(CUDA_ERROR_NOT_READY, 600) \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700) \
  X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701) \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702) \
  X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704) \
  X(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, 705) \
  X(CUDA_ERROR_ASSERT, 710) \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714) \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715) \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716) \
  X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717) \
  X(CUDA_ERROR_INVALID_PC, 718) \
  X(CUDA_ERROR_LAUNCH_FAILED, 719) \
  X(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720) \
  X(CUDA_ERROR_NOT_SUPPORTED, 801) \
  X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803) \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2) \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3) \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4) \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5) \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6) \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7) \
  X(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9) \
  X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10) \
  X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12) \
  X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13) \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
  X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18) \
  X(CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32) \
  X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36) \
  X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37) \
  X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
  X(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83) \
  X(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 86) \
  X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89) \
  X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95) \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
  X(CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, 139) \
  X(CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 2) \
  X(CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, 3) \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4) \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
  X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
  X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
  X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
  X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11) \
  X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12) \
  X(CU_MEMORYTYPE_HOST, 1) \
  X(CU_MEMORYTYPE_DEVICE, 2) \
  X(CU_MEMORYTYPE_UNIFIED, 4) \
  X(CU_MEM_ATTACH_GLOBAL, 1) \
  X(CU_MEM_ADVISE_SET_READ_MOSTLY, 1) \
  X(CU_MEM_ADVISE_UNSET_READ_MOSTLY, 2) \
  X(CU_MEM_ADVISE_SET_PREFERRED_LOCATION, 3) \
  X(CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, 4) \
  X(CU_MEM_ADVISE_SET_ACCESSED_BY, 5) \
  X(CU_MEM_ADVISE_UNSET_ACCESSED_BY, 6) \
  X(CU_MEM_LOCATION_TYPE_DEVICE, 1) \
  X(CU_MEM_LOCATION_TYPE_HOST, 2) \
  X(CU_MEMORYTYPE_ARRAY, 3) \
  X(CU_AD_FORMAT_UNSIGNED_INT8, 1) \
  X(CU_AD_FORMAT_UNSIGNED_INT16, 2) \
  X(CU_AD_FORMAT_UNSIGNED_INT32, 3) \
  X(CU_AD_FORMAT_SIGNED_INT8, 8) \
  X(CU_AD_FORMAT_SIGNED_INT16, 9) \
  X(CU_AD_FORMAT_SIGNED_INT32, 10) \
  X(CU_AD_FORMAT_HALF, 16) \
  X(CU_AD_FORMAT_FLOAT, 32) \
  X(CU_RESOURCE_TYPE_ARRAY, 0) \
  X(CU_RESOURCE_TYPE_PITCH2D, 3) \
  X(CU_TR_ADDRESS_MODE_WRAP, 0) \
  X(CU_TR_ADDRESS_MODE_CLAMP, 1) \
  X(CU_TR_ADDRESS_MODE_MIRROR, 2) \
  X(CU_TR_ADDRESS_MODE_BORDER, 3) \
  X(CU_TR_FILTER_MODE_POINT, 0) \
  X(CU_TR_FILTER_MODE_LINEAR, 1) \
  X(CU_STREAM_NON_BLOCKING, 1) \
  X(CU_EVENT_DISABLE_TIMING, 2) \
  X(CU_JIT_ERROR_LOG_BUFFER, 5) \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6) \
  X(CU_JIT_GENERATE_LINE_INFO, 13) \
  X(CU_JIT_INPUT_PTX, 1) \
  X(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2) \
  X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6) \
  X(CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC, 1)

/// X(exported name, parameter types...). Each returns a CUresult.
#define FALX_CUDA_FUNCTIONS(X) \
  X(cuInit, unsigned) \
  X(cuDriverGetVersion, int*) \
  X(cuGetErrorName, int, const char**) \
  X(cuGetErrorString, int, const char**) \
  X(cuDeviceGetCount, int*) \
  X(cuDeviceGetName, char*, int, int) \
  X(cuDeviceGetUuid_v2, device_uuid*, int) \
  X(cuDeviceGetPCIBusId, char*, int, int) \
  X(cuDeviceTotalMem_v2, std::size_t*, int) \
  X(cuDeviceGetAttribute, int*, int, int) \
  X(cuDeviceGetP2PAttribute, int*, int, int, int) \
  X(cuDevicePrimaryCtxRetain, context_handle*, int) \
  X(cuDevicePrimaryCtxRelease_v2, int) \
  X(cuCtxGetCurrent, context_handle*) \
  X(cuCtxSetCurrent, context_handle) \
  X(cuCtxGetDevice, int*) \
  X(cuCtxGetStreamPriorityRange, int*, int*) \
  X(cuCtxEnablePeerAccess, context_handle, unsigned) \
  X(cuCtxDisablePeerAccess, context_handle) \
  X(cuMemGetInfo_v2, std::size_t*, std::size_t*) \
  X(cuMemAlloc_v2, void**, std::size_t) \
  X(cuMemAllocManaged, void**, std::size_t, unsigned) \
  X(cuMemAllocHost_v2, void**, std::size_t) \
  X(cuMemFree_v2, void*) \
  X(cuMemFreeHost, void*) \
  X(cuMemHostRegister_v2, void*, std::size_t, unsigned) \
  X(cuMemHostGetDevicePointer_v2, void**, void*, unsigned) \
  X(cuMemHostUnregister, void*) \
  X(cuPointerGetAttributes, unsigned, const int*, void* const*, const void*) \
  X(cuMemcpyAsync, void*, const void*, std::size_t, stream_handle) \
  X(cuMemcpy3DAsync_v2, const box_copy*, stream_handle) \
  X(cuMemsetD8Async, void*, unsigned char, std::size_t, stream_handle) \
  X(cuMemsetD16Async, void*, unsigned short, std::size_t, stream_handle) \
  X(cuMemsetD32Async, void*, unsigned, std::size_t, stream_handle) \
  X(cuMemsetD2D8Async, void*, std::size_t, unsigned char, std::size_t, std::size_t, stream_handle) \
  X(cuMemsetD2D16Async, void*, std::size_t, unsigned short, std::size_t, std::size_t, stream_handle) \
  X(cuMemsetD2D32Async, void*, std::size_t, unsigned, std::size_t, std::size_t, stream_handle) \
  X(cuMemPrefetchAsync_v2, const void*, std::size_t, memory_location, unsigned, stream_handle) \
  X(cuMemAdvise_v2, const void*, std::size_t, int, memory_location) \
  X(cuArray3DCreate_v2, void**, const array_shape*) \
  X(cuArrayDestroy, void*) \
  X(cuSurfObjectCreate, unsigned long long*, const image_resource*) \
  X(cuSurfObjectDestroy, unsigned long long) \
  X(cuTexObjectCreate, unsigned long long*, const image_resource*, const texture_modes*, const texture_view*) \
  X(cuTexObjectDestroy, unsigned long long) \
  X(cuStreamCreateWithPriority, stream_handle*, unsigned, int) \
  X(cuStreamDestroy_v2, stream_handle) \
  X(cuStreamGetCtx, stream_handle, context_handle*) \
  X(cuStreamSynchronize, stream_handle) \
  X(cuStreamQuery, stream_handle) \
  X(cuStreamWaitEvent, stream_handle, event_handle, unsigned) \
  X(cuEventCreate, event_handle*, unsigned) \
  X(cuEventDestroy_v2, event_handle) \
  X(cuEventRecord, event_handle, stream_handle) \
  X(cuEventSynchronize, event_handle) \
  X(cuEventQuery, event_handle) \
  X(cuEventElapsedTime, float*, event_handle, event_handle) \
  X(cuLinkCreate_v2, unsigned, int*, void**, link_handle*) \
  X(cuLinkAddData_v2, link_handle, int, const void*, std::size_t, const char*, unsigned, int*, void**) \
  X(cuLinkComplete, link_handle, void**, std::size_t*) \
  X(cuLinkDestroy, link_handle) \
  X(cuModuleLoadData, module_handle*, const void*) \
  X(cuModuleUnload, module_handle) \
  X(cuModuleGetFunction, function_handle*, module_handle, const char*) \
  X(cuModuleGetGlobal_v2, void**, std::size_t*, module_handle, const char*) \
  X(cuModuleGetFunctionCount, unsigned*, module_handle) \
  X(cuModuleEnumerateFunctions, function_handle*, unsigned, module_handle) \
  X(cuFuncGetName, const char**, function_handle) \
  X(cuFuncGetParamInfo, function_handle, std::size_t, std::size_t*, std::size_t*) \
  X(cuFuncGetAttribute, int*, int, function_handle) \
  X(cuFuncSetAttribute, function_handle, int, int) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, function_handle, int, std::size_t) \
  X(cuLaunchKernelEx, const launch_config*, function_handle, const void* const*, void**) \
  X(cuGraphCreate, graph_handle*, unsigned) \
  X(cuGraphDestroy, graph_handle) \
  X(cuGraphAddEmptyNode, node_handle*, graph_handle, const node_handle*, std::size_t) \
  X(cuGraphAddKernelNode_v2, node_handle*, graph_handle, const node_handle*, std::size_t, const kernel_node*) \
  X(cuGraphAddMemcpyNode, node_handle*, graph_handle, const node_handle*, std::size_t, const box_copy*, context_handle) \
  X(cuGraphAddMemsetNode, node_handle*, graph_handle, const node_handle*, std::size_t, const fill_node*, context_handle) \
  X(cuGraphAddDependencies_v2, graph_handle, const node_handle*, const node_handle*, const edge_data*, std::size_t) \
  X(cuGraphInstantiateWithFlags, executable_handle*, graph_handle, unsigned long long) \
  X(cuGraphExecDestroy, executable_handle) \
  X(cuGraphExecKernelNodeSetParams_v2, executable_handle, node_handle, const kernel_node*) \
  X(cuGraphLaunch, executable_handle, stream_handle)
// clang-format on

namespace falx::adapter::cuda {

using cuda_hip::context_handle;
using cuda_hip::event_handle;
using cuda_hip::executable_handle;
using cuda_hip::function_handle;
using cuda_hip::graph_handle;
using cuda_hip::module_handle;
using cuda_hip::node_handle;
using cuda_hip::stream_handle;
using link_handle = struct opaque_link*;
using device_uuid = std::array<std::uint8_t, 16>;

#define FALX_DEFINE(name, value) inline constexpr int name = value;
FALX_CUDA_CONSTANTS(FALX_DEFINE)
#undef FALX_DEFINE

/// CUmemLocation
struct memory_location {
  int type;
  int id;
};

/// CUDA_MEMCPY3D
struct box_copy {
  struct side {
    std::size_t origin[3];
    std::size_t level_of_detail;
    int memory_type;
    const void* host;
    const void* address;
    void* array;
    void* reserved;
    std::size_t pitch;
    std::size_t rows_per_slice;
  };

  side from;
  side to;
  std::size_t width;
  std::size_t height;
  std::size_t depth;
};

/// CUDA_ARRAY3D_DESCRIPTOR
struct array_shape {
  std::size_t size[3];
  int format;
  unsigned channels;
  unsigned flags;
};

/// CUDA_RESOURCE_DESC, for an array or for pitched memory. An array has only `memory`.
struct image_resource {
  int type;
  void* memory;
  int format;
  unsigned channels;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;
  int reserved[22];
  unsigned flags;
};

/// CUDA_TEXTURE_DESC
struct texture_modes {
  int addressing[3];
  int filter;
  unsigned flags;
  int unused[21];
};

/// CUDA_RESOURCE_VIEW_DESC
struct texture_view {
  std::size_t unused[14];
};

/// CUlaunchAttribute, for those whose value is an int.
struct launch_attribute {
  int id;
  alignas(8) int value;
  char rest_of_value[60];
};

/// CUlaunchConfig
struct launch_config {
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  stream_handle stream;
  const launch_attribute* attributes;
  unsigned attribute_count;
};

/// CUDA_KERNEL_NODE_PARAMS
struct kernel_node {
  function_handle function;
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  const void* const* arguments;
  void* unused[3];
};

/// CUDA_MEMSET_NODE_PARAMS
struct fill_node {
  void* to;
  std::size_t pitch;
  unsigned value;
  unsigned element_bytes;
  std::size_t count;
  std::size_t height;
};

/// CUgraphEdgeData
struct edge_data {
  unsigned char from_port;
  unsigned char to_port;
  unsigned char type;
  unsigned char reserved[5];
};

// These are macros in cuda.h.
/// CUDA_ARRAY3D_SURFACE_LDST
inline constexpr int array_has_surfaces = 2;
/// CU_TRSF_READ_AS_INTEGER
inline constexpr int texture_reads_integers = 1;
/// CU_TRSF_NORMALIZED_COORDINATES
inline constexpr int texture_is_normalised = 2;
/// CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC
inline constexpr unsigned char programmatic_port = 1;

} // namespace falx::adapter::cuda
