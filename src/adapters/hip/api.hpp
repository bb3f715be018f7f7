// The part of ROCm 6's HIP that Falx uses, so that building needs no ROCm. Enumerations are `int`.
// A test compares it with the headers of any HIP from 5.2 on.
#pragma once

#include "adapters/cuda_hip/handles.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

// clang-format off
#define FALX_HIP_CONSTANTS(X) \
  X(hipSuccess, 0) \
  X(hipErrorInvalidValue, 1) \
  X(hipErrorOutOfMemory, 2) \
  X(hipErrorInvalidDevice, 101) \
  X(hipErrorInvalidImage, 200) \
  X(hipErrorNoBinaryForGpu, 209) \
  X(hipErrorECCNotCorrectable, 214) \
  X(hipErrorPeerAccessUnsupported, 217) \
  X(hipErrorInvalidKernelFile, 218) \
  X(hipErrorInvalidHandle, 400) \
  X(hipErrorNotFound, 500) \
  X(hipErrorNotReady, 600) \
  X(hipErrorIllegalAddress, 700) \
  X(hipErrorLaunchOutOfResources, 701) \
  X(hipErrorLaunchTimeOut, 702) \
  X(hipErrorPeerAccessAlreadyEnabled, 704) \
  X(hipErrorPeerAccessNotEnabled, 705) \
  X(hipErrorAssert, 710) \
  X(hipErrorLaunchFailure, 719) \
  X(hipErrorNotSupported, 801) \
  X(hipDeviceAttributeEccEnabled, 0) \
  X(hipDeviceAttributeClockRate, 5) \
  X(hipDeviceAttributeConcurrentManagedAccess, 9) \
  X(hipDeviceAttributeHostNativeAtomicSupported, 15) \
  X(hipDeviceAttributeIntegrated, 16) \
  X(hipDeviceAttributeL2CacheSize, 19) \
  X(hipDeviceAttributeManagedMemory, 24) \
  X(hipDeviceAttributeMaxBlockDimX, 26) \
  X(hipDeviceAttributeMaxBlockDimY, 27) \
  X(hipDeviceAttributeMaxBlockDimZ, 28) \
  X(hipDeviceAttributeMaxGridDimX, 29) \
  X(hipDeviceAttributeMaxGridDimY, 30) \
  X(hipDeviceAttributeMaxGridDimZ, 31) \
  X(hipDeviceAttributeMaxThreadsPerBlock, 56) \
  X(hipDeviceAttributeMemoryBusWidth, 59) \
  X(hipDeviceAttributeMemoryClockRate, 60) \
  X(hipDeviceAttributeMultiprocessorCount, 63) \
  X(hipDeviceAttributeMaxRegistersPerBlock, 71) \
  X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74) \
  X(hipDeviceAttributeTotalConstantMemory, 83) \
  X(hipDeviceAttributeWarpSize, 87) \
  X(hipDevP2PAttrAccessSupported, 1) \
  X(hipDevP2PAttrNativeAtomicSupported, 2) \
  X(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
  X(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
  X(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
  X(HIP_FUNC_ATTRIBUTE_NUM_REGS, 4) \
  X(hipMemcpyDefault, 4) \
  X(hipMemAttachGlobal, 1) \
  X(hipHostMallocPortable, 1) \
  X(hipHostMallocCoherent, 0x4000'0000) \
  X(hipHostRegisterPortable, 1) \
  X(hipHostRegisterMapped, 2) \
  X(hipStreamNonBlocking, 1) \
  X(hipEventDisableTiming, 2)

/// X(exported name, parameter types...). Each returns a hipError_t.
#define FALX_HIP_FUNCTIONS(X) \
  X(hipInit, unsigned) \
  X(hipRuntimeGetVersion, int*) \
  X(hipGetDeviceCount, int*) \
  X(hipGetDevice, int*) \
  X(hipSetDevice, int) \
  X(hipDeviceGetName, char*, int, int) \
  X(hipDeviceGetUuid, device_uuid*, int) \
  X(hipDeviceGetPCIBusId, char*, int, int) \
  X(hipDeviceTotalMem, std::size_t*, int) \
  X(hipDeviceGetAttribute, int*, int, int) \
  X(hipDeviceGetP2PAttribute, int*, int, int, int) \
  X(hipDeviceGetStreamPriorityRange, int*, int*) \
  X(hipDeviceEnablePeerAccess, int, unsigned) \
  X(hipDeviceDisablePeerAccess, int) \
  X(hipMemGetInfo, std::size_t*, std::size_t*) \
  X(hipMalloc, void**, std::size_t) \
  X(hipMallocManaged, void**, std::size_t, unsigned) \
  X(hipHostMalloc, void**, std::size_t, unsigned) \
  X(hipFree, void*) \
  X(hipHostFree, void*) \
  X(hipHostRegister, void*, std::size_t, unsigned) \
  X(hipHostGetDevicePointer, void**, void*, unsigned) \
  X(hipHostUnregister, void*) \
  X(hipPointerGetAttributes, pointer_attributes*, const void*) \
  X(hipMemGetAddressRange, void**, std::size_t*, const void*) \
  X(hipMemcpyAsync, void*, const void*, std::size_t, int, stream_handle) \
  X(hipMemcpy2DAsync, void*, std::size_t, const void*, std::size_t, std::size_t, std::size_t, int, stream_handle) \
  X(hipMemsetD8Async, void*, unsigned char, std::size_t, stream_handle) \
  X(hipMemsetD16Async, void*, unsigned short, std::size_t, stream_handle) \
  X(hipMemsetD32Async, void*, int, std::size_t, stream_handle) \
  X(hipMemset2DAsync, void*, std::size_t, int, std::size_t, std::size_t, stream_handle) \
  X(hipMemPrefetchAsync, const void*, std::size_t, int, stream_handle) \
  X(hipStreamCreateWithPriority, stream_handle*, unsigned, int) \
  X(hipStreamDestroy, stream_handle) \
  X(hipStreamSynchronize, stream_handle) \
  X(hipStreamQuery, stream_handle) \
  X(hipStreamWaitEvent, stream_handle, event_handle, unsigned) \
  X(hipEventCreateWithFlags, event_handle*, unsigned) \
  X(hipEventDestroy, event_handle) \
  X(hipEventRecord, event_handle, stream_handle) \
  X(hipEventSynchronize, event_handle) \
  X(hipEventQuery, event_handle) \
  X(hipEventElapsedTime, float*, event_handle, event_handle) \
  X(hipModuleLoadData, module_handle*, const void*) \
  X(hipModuleUnload, module_handle) \
  X(hipModuleGetFunction, function_handle*, module_handle, const char*) \
  X(hipModuleGetGlobal, void**, std::size_t*, module_handle, const char*) \
  X(hipFuncGetAttribute, int*, int, function_handle) \
  X(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int*, function_handle, int, std::size_t) \
  X(hipGraphCreate, graph_handle*, unsigned) \
  X(hipGraphDestroy, graph_handle) \
  X(hipGraphAddEmptyNode, node_handle*, graph_handle, const node_handle*, std::size_t) \
  X(hipGraphAddKernelNode, node_handle*, graph_handle, const node_handle*, std::size_t, const kernel_parameters*) \
  X(hipGraphAddMemcpyNode1D, node_handle*, graph_handle, const node_handle*, std::size_t, void*, const void*, std::size_t, int) \
  X(hipGraphAddMemsetNode, node_handle*, graph_handle, const node_handle*, std::size_t, const fill_parameters*) \
  X(hipGraphInstantiateWithFlags, executable_handle*, graph_handle, unsigned long long) \
  X(hipGraphExecDestroy, executable_handle) \
  X(hipGraphExecKernelNodeSetParams, executable_handle, node_handle, const kernel_parameters*) \
  X(hipGraphLaunch, executable_handle, stream_handle) \
  X(hipModuleLaunchKernel, function_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, stream_handle, const void* const*, void**)

/// These came after HIP 5.2.
#define FALX_HIP_6_FUNCTIONS(X) \
  X(hipGetDevicePropertiesR0600, device_properties*, int) \
  X(hipStreamGetDevice, stream_handle, int*)
// clang-format on

namespace falx::adapter::hip {

using cuda_hip::event_handle;
using cuda_hip::executable_handle;
using cuda_hip::function_handle;
using cuda_hip::graph_handle;
using cuda_hip::module_handle;
using cuda_hip::node_handle;
using cuda_hip::stream_handle;
using device_uuid = std::array<std::uint8_t, 16>;

#define FALX_DEFINE(name, value) inline constexpr int name = value;
FALX_HIP_CONSTANTS(FALX_DEFINE)
#undef FALX_DEFINE

/// hipMemoryType, which ROCm 6 renumbered.
enum class memory_type : int { unregistered, host, device, managed };

/// hipPointerAttribute_t
struct pointer_attributes {
  memory_type type;
  int device;
  void* on_device;
  void* on_host;
  int managed;
  unsigned flags;
};

/// hipKernelNodeParams
struct kernel_parameters {
  unsigned block[3];
  void** extra;
  /// HIP takes what is no registered host function for a module's.
  function_handle function;
  unsigned grid[3];
  const void* const* arguments;
  unsigned shared_bytes;
};

/// hipMemsetParams
struct fill_parameters {
  void* to;
  unsigned element_bytes;
  std::size_t height;
  std::size_t pitch;
  unsigned value;
  std::size_t count;
};

/// hipDeviceProp_tR0600. Attributes give the rest of it.
struct device_properties {
  alignas(8) char before[1160];
  /// gcnArchName, as in "gfx90a:sramecc+:xnack-".
  char architecture[256];
  char after[1024]; ///< More than the rest takes.
};

} // namespace falx::adapter::hip
