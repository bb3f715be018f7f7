// The binding's devices. HIP has no contexts worth the name: a thread has a current device, and a
// context's handle here is that device's number plus one.
#include "adapters/common/backend.hpp"
#include "adapters/cuda_hip/platform.hpp"
#include "adapters/hip/library.hpp"

namespace falx::adapter {

const ur_backend_t backend_id = UR_BACKEND_HIP;

std::unique_ptr<backend> open_backend() { return cuda_hip::open_backend(); }

} // namespace falx::adapter

namespace falx::adapter::cuda_hip::driver {

using namespace hip;

namespace {

int device_of(context_handle context) {
  return static_cast<int>(reinterpret_cast<std::intptr_t>(context)) - 1;
}

std::uint32_t attribute(int device, int which) {
  int value = 0;
  hipDeviceGetAttribute(&value, which, device);
  return value;
}

std::string text_of(int device, const driver_function<char*, int, int>& query) {
  char text[256] = {};
  query(text, sizeof text - 1, device);
  return text;
}

/// Without its features: the JIT's code suits any setting of those.
std::string architecture_of(int device) {
  device_properties properties{};
  hipGetDevicePropertiesR0600(&properties, device);
  const std::string_view name = properties.architecture;
  return std::string(name.substr(0, name.find(':')));
}

} // namespace

identity open() {
  start_driver();
  int version = 0;
  int count = 0;
  hipRuntimeGetVersion(&version);
  hipGetDeviceCount(&count);
  // HIP also runs on top of NVIDIA's driver, and then its modules are PTX.
  const bool on_cuda = count > 0 && architecture_of(0).starts_with("sm_");
  return {.platform_name = "AMD HIP",
          .vendor = "Advanced Micro Devices, Inc.",
          .vendor_id = 0x1002,
          .isa = on_cuda ? UR_FALX_ISA_PTX : UR_FALX_ISA_AMDGPU,
          .binary_target =
              on_cuda ? UR_DEVICE_BINARY_TARGET_NVPTX64 : UR_DEVICE_BINARY_TARGET_AMDGCN,
          .shared_usm_setting = "FALX_HIP_SHARED_USM",
          .version = static_cast<std::uint32_t>(version),
          .version_text = concat(version / 10'000'000, '.', version / 100'000 % 100),
          .device_count = count};
}

device_facts describe(int device) {
  const auto number = [device](int which) { return attribute(device, which); };
  const auto flag = [device](int which) { return attribute(device, which) != 0; };
  const std::uint32_t group_size = number(hipDeviceAttributeMaxThreadsPerBlock);
  // A dispatch counts work-items, not groups, in 32 bits.
  const auto groups = [&](int which) { return std::min(number(which), UINT32_MAX / group_size); };
  const std::string architecture = architecture_of(device);
  device_facts facts{.name = text_of(device, hipDeviceGetName),
                     .architecture = architecture,
                     .capability = architecture,
                     .pci_address = to_lower(text_of(device, hipDeviceGetPCIBusId)),
                     .compute_units = number(hipDeviceAttributeMultiprocessorCount),
                     .warp_size = number(hipDeviceAttributeWarpSize),
                     .max_group_size = group_size,
                     .max_group_registers = number(hipDeviceAttributeMaxRegistersPerBlock),
                     .max_group_extent = {number(hipDeviceAttributeMaxBlockDimX),
                                          number(hipDeviceAttributeMaxBlockDimY),
                                          number(hipDeviceAttributeMaxBlockDimZ)},
                     .max_grid = {groups(hipDeviceAttributeMaxGridDimX),
                                  groups(hipDeviceAttributeMaxGridDimY),
                                  groups(hipDeviceAttributeMaxGridDimZ)},
                     .local_bytes = number(hipDeviceAttributeMaxSharedMemoryPerBlock),
                     .constant_bytes = number(hipDeviceAttributeTotalConstantMemory),
                     .cache_bytes = number(hipDeviceAttributeL2CacheSize),
                     .memory_bus_bits = number(hipDeviceAttributeMemoryBusWidth),
                     .corrects_errors = flag(hipDeviceAttributeEccEnabled),
                     .integrated = flag(hipDeviceAttributeIntegrated),
                     .managed_memory = flag(hipDeviceAttributeManagedMemory),
                     .concurrent_managed_access = flag(hipDeviceAttributeConcurrentManagedAccess),
                     .host_atomics = flag(hipDeviceAttributeHostNativeAtomicSupported)};
  hipDeviceGetUuid(&facts.uuid, device);
  hipDeviceTotalMem(&facts.memory_bytes, device);
  return facts;
}

clock_rates clocks(int device) {
  return {attribute(device, hipDeviceAttributeClockRate),
          attribute(device, hipDeviceAttributeMemoryClockRate)};
}

bool reaches_peer(int device, int peer, bool atomically) {
  int supported = 0;
  hipDeviceGetP2PAttribute(
      &supported, atomically ? hipDevP2PAttrNativeAtomicSupported : hipDevP2PAttrAccessSupported,
      device, peer);
  return supported != 0;
}

context_handle retain_context(int device) {
  return reinterpret_cast<context_handle>(std::intptr_t{device} + 1);
}

void release_context(int) noexcept {}

context_handle current_context() noexcept {
  int device = -1;
  hipGetDevice.attempt(&device);
  return retain_context(device);
}

void set_current_context(context_handle context) noexcept {
  hipSetDevice.attempt(device_of(context));
}

int current_device() { return device_of(current_context()); }

context_handle context_of(stream_handle stream) {
  int device = 0;
  hipStreamGetDevice(stream, &device);
  return retain_context(device);
}

void set_peer_access(context_handle peer, bool enabled) {
  if (enabled)
    hipDeviceEnablePeerAccess(device_of(peer), 0);
  else
    hipDeviceDisablePeerAccess(device_of(peer));
}

} // namespace falx::adapter::cuda_hip::driver
