// get_info of devices, platforms, contexts and queues.
#include "parts.hpp"

#include <algorithm>

namespace {

template <class T> bool holds(const std::vector<T>& list, T value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

bool is_text(const std::string& text) {
  return !text.empty() && text.size() == std::strlen(text.c_str());
}

template <class... Params> bool all_positive(const sycl::device& device) {
  return ((device.get_info<Params>() > 0) && ...);
}

template <class... Params> bool all_zero(const sycl::device& device) {
  return (!device.get_info<Params>() && ...);
}

/// For what differs from one machine to the next.
template <class... Params> bool all_steady(const sycl::device& device) {
  return ((device.get_info<Params>() == device.get_info<Params>()) && ...);
}

template <class Param> bool follows_aspect(const sycl::device& device, sycl::aspect needed) {
  return device.has(needed) !=
         throws(sycl::errc::feature_not_supported, [&] { device.get_info<Param>(); });
}

void check_numbers(const sycl::device& cpu) {
  using namespace sycl::info::device;
  CHECK(all_positive<reference_count, max_compute_units, max_num_sub_groups, max_work_group_size,
                     mem_base_addr_align, global_mem_cache_line_size, max_parameter_size,
                     profiling_timer_resolution, printf_buffer_size, max_mem_alloc_size,
                     global_mem_size, local_mem_size, is_endian_little, is_available,
                     is_compiler_available, is_linker_available, queue_profiling,
                     host_unified_memory>(cpu));
  CHECK(all_positive<
        preferred_vector_width_char, preferred_vector_width_short, preferred_vector_width_int,
        preferred_vector_width_long, preferred_vector_width_long_long, preferred_vector_width_float,
        preferred_vector_width_double, native_vector_width_char, native_vector_width_short,
        native_vector_width_int, native_vector_width_long, native_vector_width_long_long,
        native_vector_width_float, native_vector_width_double>(cpu));
  CHECK(all_steady<vendor_id, max_clock_frequency, max_constant_args, max_constant_buffer_size,
                   global_mem_cache_size, error_correction_support, preferred_vector_width_half,
                   native_vector_width_half>(cpu));
  CHECK(cpu.get_info<image_support>() ||
        all_zero<max_read_image_args, max_write_image_args, max_samplers, image2d_max_height,
                 image2d_max_width, image3d_max_height, image3d_max_width, image3d_max_depth,
                 image_max_buffer_size>(cpu));
  CHECK(cpu.get_info<address_bits>() == 64 && cpu.get_info<max_work_item_dimensions>() == 3);

  const std::size_t widest = cpu.get_info<max_work_item_sizes<1>>()[0];
  CHECK(widest >= 64 && cpu.get_info<max_work_item_sizes<2>>()[1] == widest &&
        cpu.get_info<max_work_item_sizes<3>>()[2] == widest);
  namespace grid = sycl::ext::oneapi::experimental::info::device;
  const std::size_t most = cpu.get_info<grid::max_work_groups<1>>()[0];
  CHECK(most > 1000 && cpu.get_info<grid::max_work_groups<2>>()[1] == most &&
        cpu.get_info<grid::max_work_groups<3>>()[2] == most &&
        cpu.get_info<grid::max_global_work_groups>() >= most);
}

void check_lists_and_names(const sycl::device& cpu) {
  namespace info = sycl::info;
  using namespace info::device;
  CHECK(is_text(cpu.get_info<name>()) && is_text(cpu.get_info<vendor>()) &&
        is_text(cpu.get_info<driver_version>()) && is_text(cpu.get_info<version>()) &&
        is_text(cpu.get_info<backend_version>()));
  CHECK(names_from_elsewhere({cpu}).at(0) == cpu.get_info<name>());
  for (const std::string& each : cpu.get_info<extensions>()) CHECK(cpu.has_extension(each));
  CHECK(cpu.get_info<built_in_kernels>().empty() && cpu.get_info<built_in_kernel_ids>().empty());
  CHECK(cpu.get_info<sub_group_sizes>().at(0) >= 1);
  CHECK(holds(cpu.get_info<aspects>(), sycl::aspect::usm_shared_allocations));
  CHECK(holds(cpu.get_info<single_fp_config>(), info::fp_config::inf_nan));
  CHECK(holds(cpu.get_info<double_fp_config>(), info::fp_config::fma));
  CHECK(cpu.get_info<half_fp_config>().empty() != cpu.has(sycl::aspect::fp16));
  CHECK(holds(cpu.get_info<atomic_memory_order_capabilities>(), sycl::memory_order::relaxed));
  CHECK(holds(cpu.get_info<atomic_fence_order_capabilities>(), sycl::memory_order::acq_rel));
  CHECK(holds(cpu.get_info<atomic_memory_scope_capabilities>(), sycl::memory_scope::device));
  CHECK(holds(cpu.get_info<atomic_fence_scope_capabilities>(), sycl::memory_scope::work_group));

  CHECK(cpu.get_info<device_type>() == info::device_type::cpu);
  CHECK(cpu.get_info<platform>() == cpu.get_platform());
  CHECK(cpu.get_info<local_mem_type>() != info::local_mem_type::none);
  CHECK(cpu.get_info<global_mem_cache_type>() == info::global_mem_cache_type::read_write);
  CHECK(!holds(cpu.get_info<partition_properties>(), info::partition_property::no_partition));
  CHECK(!holds(cpu.get_info<partition_affinity_domains>(),
               info::partition_affinity_domain::not_applicable));
  CHECK(cpu.get_info<partition_type_property>() == info::partition_property::no_partition);
  CHECK(cpu.get_info<partition_type_affinity_domain>() ==
        info::partition_affinity_domain::not_applicable);
  CHECK_THROWS(invalid, cpu.get_info<parent_device>());
  CHECK_THROWS(invalid, cpu.get_info<profile>());
  CHECK_THROWS(invalid, cpu.get_info<preferred_interop_user_sync>());
  CHECK_THROWS(invalid, cpu.get_info<execution_capabilities>());
}

void check_hardware(const sycl::device& cpu) {
#define FOLLOWS(name)                                                                              \
  follows_aspect<sycl::ext::intel::info::device::name>(cpu, sycl::aspect::ext_intel_##name)
  CHECK(FOLLOWS(device_id) && FOLLOWS(pci_address) && FOLLOWS(free_memory));
  CHECK(FOLLOWS(memory_clock_rate) && FOLLOWS(memory_bus_width) && FOLLOWS(max_mem_bandwidth));
  CHECK(FOLLOWS(gpu_eu_count) && FOLLOWS(gpu_eu_simd_width) && FOLLOWS(gpu_slices));
  CHECK(FOLLOWS(gpu_subslices_per_slice) && FOLLOWS(gpu_eu_count_per_subslice) &&
        FOLLOWS(gpu_hw_threads_per_eu));
#undef FOLLOWS
  CHECK(follows_aspect<sycl::ext::intel::info::device::uuid>(
      cpu, sycl::aspect::ext_intel_device_info_uuid));
}

void check_owners(const sycl::queue& queue) {
  namespace info = sycl::info;
  const sycl::device cpu = queue.get_info<info::queue::device>();
  const sycl::context context = queue.get_info<info::queue::context>();
  const sycl::platform platform = context.get_info<info::context::platform>();
  CHECK(context.get_info<info::context::devices>().at(0) == cpu && platform == cpu.get_platform());
#define SHARED(name) (context.get_info<info::context::name>() == cpu.get_info<info::device::name>())
  CHECK(SHARED(atomic_memory_order_capabilities) && SHARED(atomic_fence_order_capabilities));
  CHECK(SHARED(atomic_memory_scope_capabilities) && SHARED(atomic_fence_scope_capabilities));
#undef SHARED
  CHECK(is_text(platform.get_info<info::platform::name>()) &&
        is_text(platform.get_info<info::platform::vendor>()) &&
        is_text(platform.get_info<info::platform::version>()) &&
        is_text(platform.get_info<info::platform::profile>()));
  for (const std::string& each : platform.get_info<info::platform::extensions>())
    CHECK(platform.has_extension(each));
}

} // namespace

void check_queries(sycl::queue& queue) {
  check_numbers(queue.get_device());
  check_lists_and_names(queue.get_device());
  check_hardware(queue.get_device());
  check_owners(queue);
}
