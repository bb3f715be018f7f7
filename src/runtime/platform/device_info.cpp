// The answer to device::get_info, for every descriptor.
#include "jit/architecture.hpp"
#include "runtime/platform/device_impl.hpp"

#include <sycl/detail/texels.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/experimental/max_work_groups.hpp>
#include <sycl/ext/oneapi/matrix/queries.hpp>
#include <sycl/id.hpp>
#include <sycl/kernel_id.hpp>
#include <sycl/khr/max_work_group_queries.hpp>
#include <sycl/platform.hpp>
#include <sycl/range.hpp>

namespace sycl {

using namespace ::falx::runtime;

namespace {

/// The values whose bit is set in `flags`, given the value of each bit from the lowest up.
template <class T> std::vector<T> from_flags(std::uint64_t flags, std::initializer_list<T> values) {
  std::vector<T> present;
  for (const T value : values) {
    if ((flags & 1U) != 0) present.push_back(value);
    flags >>= 1U;
  }
  return present;
}

std::vector<info::fp_config> fp_config(const device_impl& device, ur_device_info_t what) {
  using enum info::fp_config;
  return from_flags(device.optional_info<std::uint32_t>(what),
                    {correctly_rounded_divide_sqrt, round_to_nearest, round_to_zero, round_to_inf,
                     inf_nan, denorm, fma, soft_float});
}

std::vector<memory_order> orders(const device_impl& device, ur_device_info_t what) {
  using enum memory_order;
  return from_flags(device.info<std::uint32_t>(what),
                    {relaxed, acquire, release, acq_rel, seq_cst});
}

std::vector<memory_scope> scopes(const device_impl& of, ur_device_info_t what) {
  using enum memory_scope;
  return from_flags(of.info<std::uint32_t>(what),
                    {work_item, sub_group, work_group, device, system});
}

std::vector<info::partition_affinity_domain> domains(std::uint32_t flags) {
  using enum info::partition_affinity_domain;
  return from_flags(flags, {numa, L4_cache, L3_cache, L2_cache, L1_cache, next_partitionable});
}

std::vector<aspect> aspects(const device_impl& device) {
#define FALX_ASPECT(name) aspect::name,
  return from_flags(device.aspects_among(~std::uint64_t{0}), {FALX_ASPECTS(FALX_ASPECT)});
#undef FALX_ASPECT
}

info::partition_property property_from(ur_device_partition_t type) {
  using enum info::partition_property;
  switch (type) {
  case UR_DEVICE_PARTITION_EQUALLY: return partition_equally;
  case UR_DEVICE_PARTITION_BY_COUNTS: return partition_by_counts;
  case UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return partition_by_affinity_domain;
  default: return no_partition;
  }
}

std::vector<info::partition_property> partitions(const device_impl& device) {
  std::vector<info::partition_property> properties;
  for (const auto type : device.optional_info<std::vector<ur_device_partition_t>>(
           UR_DEVICE_INFO_SUPPORTED_PARTITIONS))
    if (property_from(type) != info::partition_property::no_partition)
      properties.push_back(property_from(type));
  return properties;
}

/// How the device was split from its parent. A root device gives zeros.
ur_device_partition_property_t origin(const device_impl& device) {
  if (!device.parent()) return {};
  return device.info<std::vector<ur_device_partition_property_t>>(UR_DEVICE_INFO_PARTITION_TYPE)
      .at(0);
}

info::partition_affinity_domain origin_domain(const device_impl& device) {
  const ur_device_partition_property_t how = origin(device);
  if (how.type != UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
    return info::partition_affinity_domain::not_applicable;
  return domains(how.value.affinity_domain).at(0);
}

device parent_of(const device_impl& part) {
  if (!part.parent())
    fail(errc::invalid, part.description(), " is no sub-device, so it has no parent");
  return {from_impl, part.parent()};
}

/// For the queries that the specification defines only on OpenCL.
const device_impl& on_opencl(const device_impl& device, const char* query) {
  if (device.platform().backend() != backend::opencl)
    fail(errc::invalid, "only OpenCL devices answer info::device::", query);
  return device;
}

/// A range or an id, whose last dimension is axis 0.
template <class Sizes> Sizes from_axes(const std::array<std::size_t, 3>& axes) {
  Sizes sizes;
  for (int axis = 0; axis < Sizes::dimensions; ++axis)
    sizes[Sizes::dimensions - 1 - axis] = axes[axis];
  return sizes;
}

/// Any shape works. These are the ones that waste nothing on matrix units, and Intel's usual one.
std::vector<ext::oneapi::experimental::matrix::combination>
matrix_shapes(const device_impl& device) {
  using enum ext::oneapi::experimental::matrix::matrix_type;
  std::vector<ext::oneapi::experimental::matrix::combination> all;
  const auto add = [&](std::size_t depth, auto a, auto b, auto sum) {
    for (const auto& [m, n] : {std::pair{16U, 16U}, {32U, 8U}, {8U, 32U}, {8U, 16U}, {8U, 8U}})
      all.push_back({0, 0, 0, m, n, depth, a, b, sum, sum});
  };
  for (const auto sum : {fp32, fp16})
    if (device.has(aspect::fp16)) add(16, fp16, fp16, sum);
  add(16, bf16, bf16, fp32);
  add(8, tf32, tf32, fp32);
  if (device.has(aspect::fp64)) add(4, fp64, fp64, fp64);
  for (const auto a : {sint8, uint8})
    for (const auto b : {sint8, uint8}) add(32, a, b, sint32);
  return all;
}

template <class T>
T hardware_fact(const device_impl& device, aspect needed, ur_device_info_t what) {
  if (!device.answers(what))
    fail(errc::feature_not_supported, device.description(), " lacks aspect::", name_of(needed));
  return device.info<T>(what);
}

} // namespace

#define FALX_INFO_IN(space, name, ...)                                                             \
  template <> FALX_API detail::answer_to<space::name> device::answer<space::name>() const {        \
    return __VA_ARGS__;                                                                            \
  }
#define FALX_INFO(name, ...) FALX_INFO_IN(info::device, name, __VA_ARGS__)
#define FALX_UR_INFO(name, what)                                                                   \
  FALX_INFO(name, impl_->info<info::device::name::return_type>(UR_DEVICE_INFO_##what))
#define FALX_UR_FLAG(name, what) FALX_INFO(name, impl_->info<ur_bool_t>(UR_DEVICE_INFO_##what) != 0)

FALX_UR_INFO(vendor_id, VENDOR_ID)
FALX_UR_INFO(reference_count, REFERENCE_COUNT)
FALX_UR_INFO(max_compute_units, MAX_COMPUTE_UNITS)
FALX_UR_INFO(max_work_item_dimensions, MAX_WORK_ITEM_DIMENSIONS)
FALX_UR_INFO(max_num_sub_groups, MAX_NUM_SUB_GROUPS)
FALX_UR_INFO(max_clock_frequency, MAX_CLOCK_FREQUENCY)
FALX_UR_INFO(address_bits, ADDRESS_BITS)
FALX_UR_INFO(mem_base_addr_align, MEM_BASE_ADDR_ALIGN)
FALX_UR_INFO(max_constant_args, MAX_CONSTANT_ARGS)
FALX_UR_INFO(partition_max_sub_devices, PARTITION_MAX_SUB_DEVICES)
FALX_UR_INFO(max_work_group_size, MAX_WORK_GROUP_SIZE)
FALX_UR_INFO(max_parameter_size, MAX_PARAMETER_SIZE)
FALX_UR_INFO(profiling_timer_resolution, PROFILING_TIMER_RESOLUTION)
FALX_UR_INFO(printf_buffer_size, PRINTF_BUFFER_SIZE)
FALX_UR_INFO(max_mem_alloc_size, MAX_MEM_ALLOC_SIZE)
FALX_UR_INFO(global_mem_cache_size, GLOBAL_MEM_CACHE_SIZE)
FALX_UR_INFO(global_mem_size, GLOBAL_MEM_SIZE)
FALX_UR_INFO(max_constant_buffer_size, MAX_CONSTANT_BUFFER_SIZE)
FALX_UR_INFO(local_mem_size, LOCAL_MEM_SIZE)
FALX_UR_INFO(vendor, VENDOR)
FALX_UR_INFO(driver_version, DRIVER_VERSION)
FALX_UR_INFO(version, VERSION)
FALX_UR_INFO(preferred_vector_width_char, PREFERRED_VECTOR_WIDTH_CHAR)
FALX_UR_INFO(preferred_vector_width_short, PREFERRED_VECTOR_WIDTH_SHORT)
FALX_UR_INFO(preferred_vector_width_int, PREFERRED_VECTOR_WIDTH_INT)
FALX_UR_INFO(preferred_vector_width_long, PREFERRED_VECTOR_WIDTH_LONG)
FALX_UR_INFO(preferred_vector_width_long_long, PREFERRED_VECTOR_WIDTH_LONG)
FALX_UR_INFO(preferred_vector_width_float, PREFERRED_VECTOR_WIDTH_FLOAT)
FALX_UR_INFO(preferred_vector_width_double, PREFERRED_VECTOR_WIDTH_DOUBLE)
FALX_UR_INFO(preferred_vector_width_half, PREFERRED_VECTOR_WIDTH_HALF)
FALX_UR_INFO(native_vector_width_char, NATIVE_VECTOR_WIDTH_CHAR)
FALX_UR_INFO(native_vector_width_short, NATIVE_VECTOR_WIDTH_SHORT)
FALX_UR_INFO(native_vector_width_int, NATIVE_VECTOR_WIDTH_INT)
FALX_UR_INFO(native_vector_width_long, NATIVE_VECTOR_WIDTH_LONG)
FALX_UR_INFO(native_vector_width_long_long, NATIVE_VECTOR_WIDTH_LONG)
FALX_UR_INFO(native_vector_width_float, NATIVE_VECTOR_WIDTH_FLOAT)
FALX_UR_INFO(native_vector_width_double, NATIVE_VECTOR_WIDTH_DOUBLE)
FALX_UR_INFO(native_vector_width_half, NATIVE_VECTOR_WIDTH_HALF)
FALX_UR_INFO(global_mem_cache_line_size, GLOBAL_MEM_CACHELINE_SIZE)
FALX_UR_INFO(backend_version, BACKEND_RUNTIME_VERSION)

FALX_UR_FLAG(error_correction_support, ERROR_CORRECTION_SUPPORT)
FALX_UR_FLAG(host_unified_memory, HOST_UNIFIED_MEMORY)
FALX_UR_FLAG(is_endian_little, ENDIAN_LITTLE)
FALX_UR_FLAG(is_available, AVAILABLE)

FALX_INFO(name, impl_->name())
FALX_INFO(device_type, impl_->type())
FALX_INFO(platform, get_platform())
FALX_INFO(aspects, aspects(*impl_))
FALX_INFO(is_compiler_available, has(aspect::online_compiler))
FALX_INFO(is_linker_available, has(aspect::online_linker))
FALX_INFO(usm_device_allocations, has(aspect::usm_device_allocations))
FALX_INFO(usm_host_allocations, has(aspect::usm_host_allocations))
FALX_INFO(usm_shared_allocations, has(aspect::usm_shared_allocations))
FALX_INFO(usm_system_allocations, has(aspect::usm_system_allocations))
FALX_INFO(usm_restricted_shared_allocations, false)
FALX_INFO(queue_profiling, has(aspect::queue_profiling))
FALX_INFO(extensions, words_of(impl_->info<std::string>(UR_DEVICE_INFO_EXTENSIONS), ' '))
FALX_INFO(sub_group_independent_forward_progress, false)
FALX_INFO(sub_group_sizes, impl_->limits().sub_group_sizes)
FALX_INFO(max_work_item_sizes<1>, from_axes<range<1>>(impl_->limits().max_local_size))
FALX_INFO(max_work_item_sizes<2>, from_axes<range<2>>(impl_->limits().max_local_size))
FALX_INFO(max_work_item_sizes<3>, from_axes<range<3>>(impl_->limits().max_local_size))
FALX_INFO(half_fp_config, fp_config(*impl_, UR_DEVICE_INFO_HALF_FP_CONFIG))
FALX_INFO(single_fp_config, fp_config(*impl_, UR_DEVICE_INFO_SINGLE_FP_CONFIG))
FALX_INFO(double_fp_config, fp_config(*impl_, UR_DEVICE_INFO_DOUBLE_FP_CONFIG))
FALX_INFO(atomic_memory_order_capabilities,
          orders(*impl_, UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES))
FALX_INFO(atomic_fence_order_capabilities,
          orders(*impl_, UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES))
FALX_INFO(atomic_memory_scope_capabilities,
          scopes(*impl_, UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES))
FALX_INFO(atomic_fence_scope_capabilities,
          scopes(*impl_, UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES))

// UR numbers these as SYCL does.
FALX_INFO(global_mem_cache_type,
          impl_->info<info::global_mem_cache_type>(UR_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE))
FALX_INFO(local_mem_type, impl_->info<info::local_mem_type>(UR_DEVICE_INFO_LOCAL_MEM_TYPE))

FALX_INFO(parent_device, parent_of(*impl_))
FALX_INFO(partition_properties, partitions(*impl_))
FALX_INFO(partition_affinity_domains,
          domains(impl_->optional_info<std::uint32_t>(UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN)))
FALX_INFO(partition_type_property, property_from(origin(*impl_).type))
FALX_INFO(partition_type_affinity_domain, origin_domain(*impl_))

FALX_INFO(profile, on_opencl(*impl_, "profile").info<std::string>(UR_DEVICE_INFO_PROFILE))
FALX_INFO(preferred_interop_user_sync,
          on_opencl(*impl_, "preferred_interop_user_sync")
                  .info<ur_bool_t>(UR_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC) != 0)
FALX_INFO(execution_capabilities,
          from_flags(on_opencl(*impl_, "execution_capabilities")
                         .info<std::uint32_t>(UR_DEVICE_INFO_EXECUTION_CAPABILITIES),
                     {info::execution_capability::exec_kernel,
                      info::execution_capability::exec_native_kernel}))

// Falx offers no device's built-in kernels.
FALX_INFO(built_in_kernels, {})
FALX_INFO(built_in_kernel_ids, {})

// Only a closure's size limits the number of images.
FALX_INFO(image_support, true)
FALX_INFO(max_read_image_args, 128)
FALX_INFO(max_write_image_args, 128)
FALX_INFO(max_samplers, 128)
// Up to these, texture units take an image. Larger ones work too.
FALX_INFO(image2d_max_height, 65536)
FALX_INFO(image2d_max_width, 131072)
FALX_INFO(image3d_max_height, 16384)
FALX_INFO(image3d_max_width, 16384)
FALX_INFO(image3d_max_depth, 16384)
FALX_INFO(image_max_buffer_size, detail::longest_image_side)

namespace {
/// Programs keep these in an int, which DPC++'s answers always fit.
auto group_counts_within_int(const device_impl& device) {
  auto counts = device.limits().max_group_count;
  for (auto& count : counts) count = std::min<std::size_t>(count, std::numeric_limits<int>::max());
  return counts;
}
} // namespace

namespace grid = ext::oneapi::experimental::info::device;
FALX_INFO_IN(grid, max_work_groups<1>, from_axes<id<1>>(group_counts_within_int(*impl_)))
FALX_INFO_IN(grid, max_work_groups<2>, from_axes<id<2>>(group_counts_within_int(*impl_)))
FALX_INFO_IN(grid, max_work_groups<3>, from_axes<id<3>>(group_counts_within_int(*impl_)))
FALX_INFO_IN(grid, max_global_work_groups, group_counts_within_int (*impl_)[0])

namespace khr_info = khr::info::device;
FALX_INFO_IN(khr_info, max_work_group_range<1>,
             from_axes<range<1>>(impl_->limits().max_group_count))
FALX_INFO_IN(khr_info, max_work_group_range<2>,
             from_axes<range<2>>(impl_->limits().max_group_count))
FALX_INFO_IN(khr_info, max_work_group_range<3>,
             from_axes<range<3>>(impl_->limits().max_group_count))
FALX_INFO_IN(khr_info, max_work_group_range_size, impl_->limits().max_group_count[0])

FALX_INFO_IN(grid, matrix_combinations, matrix_shapes(*impl_))
FALX_INFO_IN(grid, architecture,
             ext::oneapi::experimental::architecture(
                 impl_->isa() ? falx::jit::architecture_of(*impl_->isa(), impl_->target().arch)
                              : 0))
FALX_INFO_IN(ext::oneapi::info::device, num_compute_units, impl_->limits().compute_units)

#define FALX_HARDWARE_INFO(name, of, query, ...)                                                   \
  FALX_INFO_IN(ext::intel::info::device, name,                                                     \
               hardware_fact<__VA_ARGS__>(*impl_, aspect::ext_intel_##of, UR_DEVICE_INFO_##query))
FALX_HARDWARE_QUERIES(FALX_HARDWARE_INFO)

#undef FALX_HARDWARE_INFO
#undef FALX_UR_FLAG
#undef FALX_UR_INFO
#undef FALX_INFO
#undef FALX_INFO_IN

} // namespace sycl
