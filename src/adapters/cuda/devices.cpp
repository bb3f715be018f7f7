// The binding's devices and contexts.
#include "adapters/common/backend.hpp"
#include "adapters/cuda/library.hpp"
#include "adapters/cuda_hip/driver.hpp"
#include "adapters/cuda_hip/platform.hpp"

namespace falx::adapter {

const ur_backend_t backend_id = UR_BACKEND_CUDA;

std::unique_ptr<backend> open_backend() { return cuda_hip::open_backend(); }

} // namespace falx::adapter

namespace falx::adapter::cuda_hip::driver {

using namespace cuda;

namespace {

std::uint32_t attribute(int device, int which) {
  int value = 0;
  cuDeviceGetAttribute(&value, which, device);
  return value;
}

std::string text_of(int device, const driver_function<char*, int, int>& query) {
  char text[256] = {};
  query(text, sizeof text - 1, device);
  return text;
}

/// 0 from a driver before CUDA 12.8.
std::uint32_t pci_device_id(int device) {
  int device_and_vendor = 0;
  cuDeviceGetAttribute.attempt(&device_and_vendor, CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, device);
  return static_cast<std::uint32_t>(device_and_vendor) >> 16;
}

} // namespace

identity open() {
  start_driver();
  const int version = driver_version();
  int count = 0;
  cuDeviceGetCount(&count);
  return {.platform_name = "NVIDIA CUDA",
          .vendor = "NVIDIA Corporation",
          .vendor_id = 0x10de,
          .isa = UR_FALX_ISA_PTX,
          .binary_target = UR_DEVICE_BINARY_TARGET_NVPTX64,
          .shared_usm_setting = "FALX_CUDA_SHARED_USM",
          .version = static_cast<std::uint32_t>(version),
          .version_text = concat(version / 1000, '.', version % 1000 / 10),
          .device_count = count};
}

device_facts describe(int device) {
  const auto number = [device](int which) { return attribute(device, which); };
  const auto flag = [device](int which) { return attribute(device, which) != 0; };
  const std::uint32_t major = number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const std::uint32_t minor = number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  device_facts facts{.name = text_of(device, cuDeviceGetName),
                     .architecture = concat("sm_", major, minor),
                     .capability = concat(major, '.', minor),
                     .pci_address = to_lower(text_of(device, cuDeviceGetPCIBusId)),
                     .id = pci_device_id(device),
                     .compute_units = number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                     .warp_size = number(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                     .max_group_size = number(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                     .max_group_registers = number(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
                     .max_group_extent = {number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                                          number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                                          number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
                     .max_grid = {number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                                  number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                                  number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
                     .local_bytes = number(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                     .constant_bytes = number(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
                     .cache_bytes = number(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
                     .memory_bus_bits = number(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
                     .corrects_errors = flag(CU_DEVICE_ATTRIBUTE_ECC_ENABLED),
                     .integrated = flag(CU_DEVICE_ATTRIBUTE_INTEGRATED),
                     .managed_memory = flag(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY),
                     .concurrent_managed_access =
                         flag(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS),
                     .host_atomics = flag(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED),
                     .cooperative_launch = flag(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH),
                     .dependent_launch = major >= 9,
                     .dependent_graph_edges = major >= 9 && driver_version() >= 12'030,
                     .native_bfloat16 = major >= 8};
  cuDeviceGetUuid_v2(&facts.uuid, device);
  cuDeviceTotalMem_v2(&facts.memory_bytes, device);
  return facts;
}

clock_rates clocks(int device) {
  return {attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
          attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)};
}

bool reaches_peer(int device, int peer, bool atomically) {
  int supported = 0;
  cuDeviceGetP2PAttribute(&supported,
                          atomically ? CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED
                                     : CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED,
                          device, peer);
  return supported != 0;
}

context_handle retain_context(int device) {
  context_handle primary = nullptr;
  cuDevicePrimaryCtxRetain(&primary, device);
  return primary;
}

void release_context(int device) noexcept { cuDevicePrimaryCtxRelease_v2.attempt(device); }

context_handle current_context() noexcept {
  context_handle current = nullptr;
  cuCtxGetCurrent.attempt(&current);
  return current;
}

void set_current_context(context_handle context) noexcept { cuCtxSetCurrent.attempt(context); }

int current_device() {
  int device = 0;
  cuCtxGetDevice(&device);
  return device;
}

void set_peer_access(context_handle peer, bool enabled) {
  if (enabled)
    cuCtxEnablePeerAccess(peer, 0);
  else
    cuCtxDisablePeerAccess(peer);
}

} // namespace falx::adapter::cuda_hip::driver
