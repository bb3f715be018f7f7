#pragma once

#include <sycl/aspect.hpp>
#include <sycl/memory_model.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl {
class device;
class kernel_id;
class platform;
template <int Dimensions> class range;
} // namespace sycl

namespace sycl::info {

enum class device_type : int { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property : int {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain : int {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type : int { none, local, global };
enum class fp_config : int {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type : int { none, read_only, read_write };
enum class execution_capability : int { exec_kernel, exec_native_kernel };

namespace device {

template <int Dimensions = 3> struct max_work_item_sizes {
  using return_type = range<Dimensions>;
};

#define FALX_INFO(name, type)                                                                      \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
  };
FALX_INFO(device_type, info::device_type)
FALX_INFO(vendor_id, std::uint32_t)
FALX_INFO(reference_count, std::uint32_t)
FALX_INFO(max_compute_units, std::uint32_t)
FALX_INFO(max_work_item_dimensions, std::uint32_t)
FALX_INFO(max_num_sub_groups, std::uint32_t)
FALX_INFO(sub_group_independent_forward_progress, bool)
FALX_INFO(preferred_vector_width_char, std::uint32_t)
FALX_INFO(preferred_vector_width_short, std::uint32_t)
FALX_INFO(preferred_vector_width_int, std::uint32_t)
FALX_INFO(preferred_vector_width_long, std::uint32_t)
FALX_INFO(preferred_vector_width_long_long, std::uint32_t)
FALX_INFO(preferred_vector_width_float, std::uint32_t)
FALX_INFO(preferred_vector_width_double, std::uint32_t)
FALX_INFO(preferred_vector_width_half, std::uint32_t)
FALX_INFO(native_vector_width_char, std::uint32_t)
FALX_INFO(native_vector_width_short, std::uint32_t)
FALX_INFO(native_vector_width_int, std::uint32_t)
FALX_INFO(native_vector_width_long, std::uint32_t)
FALX_INFO(native_vector_width_long_long, std::uint32_t)
FALX_INFO(native_vector_width_float, std::uint32_t)
FALX_INFO(native_vector_width_double, std::uint32_t)
FALX_INFO(native_vector_width_half, std::uint32_t)
FALX_INFO(max_clock_frequency, std::uint32_t)
FALX_INFO(address_bits, std::uint32_t)
FALX_INFO(max_read_image_args, std::uint32_t)
FALX_INFO(max_write_image_args, std::uint32_t)
FALX_INFO(max_samplers, std::uint32_t)
FALX_INFO(mem_base_addr_align, std::uint32_t)
FALX_INFO(global_mem_cache_line_size, std::uint32_t)
FALX_INFO(max_constant_args, std::uint32_t)
FALX_INFO(partition_max_sub_devices, std::uint32_t)
FALX_INFO(max_work_group_size, std::size_t)
FALX_INFO(image2d_max_height, std::size_t)
FALX_INFO(image2d_max_width, std::size_t)
FALX_INFO(image3d_max_height, std::size_t)
FALX_INFO(image3d_max_width, std::size_t)
FALX_INFO(image3d_max_depth, std::size_t)
FALX_INFO(image_max_buffer_size, std::size_t)
FALX_INFO(max_parameter_size, std::size_t)
FALX_INFO(profiling_timer_resolution, std::size_t)
FALX_INFO(printf_buffer_size, std::size_t)
FALX_INFO(max_mem_alloc_size, std::uint64_t)
FALX_INFO(global_mem_cache_size, std::uint64_t)
FALX_INFO(global_mem_size, std::uint64_t)
FALX_INFO(max_constant_buffer_size, std::uint64_t)
FALX_INFO(local_mem_size, std::uint64_t)
FALX_INFO(image_support, bool)
FALX_INFO(error_correction_support, bool)
FALX_INFO(host_unified_memory, bool)
FALX_INFO(is_endian_little, bool)
FALX_INFO(is_available, bool)
FALX_INFO(is_compiler_available, bool)
FALX_INFO(is_linker_available, bool)
FALX_INFO(queue_profiling, bool)
FALX_INFO(preferred_interop_user_sync, bool)
FALX_INFO(usm_device_allocations, bool)
FALX_INFO(usm_host_allocations, bool)
FALX_INFO(usm_shared_allocations, bool)
FALX_INFO(usm_restricted_shared_allocations, bool)
FALX_INFO(usm_system_allocations, bool)
FALX_INFO(name, std::string)
FALX_INFO(vendor, std::string)
FALX_INFO(driver_version, std::string)
FALX_INFO(profile, std::string)
FALX_INFO(version, std::string)
FALX_INFO(backend_version, std::string)
FALX_INFO(sub_group_sizes, std::vector<std::size_t>)
FALX_INFO(half_fp_config, std::vector<fp_config>)
FALX_INFO(single_fp_config, std::vector<fp_config>)
FALX_INFO(double_fp_config, std::vector<fp_config>)
FALX_INFO(global_mem_cache_type, info::global_mem_cache_type)
FALX_INFO(local_mem_type, info::local_mem_type)
FALX_INFO(atomic_memory_order_capabilities, std::vector<memory_order>)
FALX_INFO(atomic_fence_order_capabilities, std::vector<memory_order>)
FALX_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>)
FALX_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)
FALX_INFO(execution_capabilities, std::vector<execution_capability>)
FALX_INFO(built_in_kernels, std::vector<std::string>)
FALX_INFO(built_in_kernel_ids, std::vector<kernel_id>)
FALX_INFO(extensions, std::vector<std::string>)
FALX_INFO(aspects, std::vector<aspect>)
FALX_INFO(platform, sycl::platform)
FALX_INFO(parent_device, sycl::device)
FALX_INFO(partition_properties, std::vector<partition_property>)
FALX_INFO(partition_affinity_domains, std::vector<partition_affinity_domain>)
FALX_INFO(partition_type_property, partition_property)
FALX_INFO(partition_type_affinity_domain, partition_affinity_domain)
#undef FALX_INFO

} // namespace device
} // namespace sycl::info

namespace sycl::ext::oneapi::info::device {
struct num_compute_units {
  using return_type = std::size_t;
};
} // namespace sycl::ext::oneapi::info::device
