// Facts about the hardware. A device that lacks a query's aspect throws
// errc::feature_not_supported.
#pragma once

#include <array>
#include <cstdint>
#include <string>

// X(descriptor, its aspect after "ext_intel_", the UR query, the result's type)
#define FALX_HARDWARE_QUERIES(X)                                                                   \
  X(device_id, device_id, DEVICE_ID, std::uint32_t)                                                \
  X(uuid, device_info_uuid, UUID, std::array<unsigned char, 16>)                                   \
  X(pci_address, pci_address, PCI_ADDRESS, std::string)                                            \
  X(free_memory, free_memory, GLOBAL_MEM_FREE, std::uint64_t)                                      \
  X(memory_clock_rate, memory_clock_rate, MEMORY_CLOCK_RATE, std::uint32_t)                        \
  X(memory_bus_width, memory_bus_width, MEMORY_BUS_WIDTH, std::uint32_t)                           \
  X(max_mem_bandwidth, max_mem_bandwidth, MAX_MEMORY_BANDWIDTH, std::uint64_t)                     \
  X(gpu_eu_count, gpu_eu_count, GPU_EU_COUNT, std::uint32_t)                                       \
  X(gpu_eu_simd_width, gpu_eu_simd_width, GPU_EU_SIMD_WIDTH, std::uint32_t)                        \
  X(gpu_slices, gpu_slices, GPU_EU_SLICES, std::uint32_t)                                          \
  X(gpu_subslices_per_slice, gpu_subslices_per_slice, GPU_SUBSLICES_PER_SLICE, std::uint32_t)      \
  X(gpu_eu_count_per_subslice, gpu_eu_count_per_subslice, GPU_EU_COUNT_PER_SUBSLICE,               \
    std::uint32_t)                                                                                 \
  X(gpu_hw_threads_per_eu, gpu_hw_threads_per_eu, GPU_HW_THREADS_PER_EU, std::uint32_t)

namespace sycl::ext::intel::info::device {

#define FALX_DESCRIPTOR(name, aspect, query, ...)                                                  \
  struct name {                                                                                    \
    using return_type = __VA_ARGS__;                                                               \
  };
FALX_HARDWARE_QUERIES(FALX_DESCRIPTOR)
#undef FALX_DESCRIPTOR

} // namespace sycl::ext::intel::info::device
