#include "runtime/platform/device_impl.hpp"

#include <sycl/device_selector.hpp>
#include <sycl/ext/intel/device_info.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

using sycl::aspect;
using sycl::info::device_type;

device_type type_from(ur_device_type_t type) {
  switch (type) {
  case UR_DEVICE_TYPE_CPU: return device_type::cpu;
  case UR_DEVICE_TYPE_GPU: return device_type::gpu;
  case UR_DEVICE_TYPE_FPGA:
  case UR_DEVICE_TYPE_MCA:
  case UR_DEVICE_TYPE_VPU: return device_type::accelerator;
  default: return device_type::custom;
  }
}

std::uint64_t read_aspects(const device_impl& device) {
  const auto flags = [&](ur_device_info_t what) {
    return device.optional_info<std::uint32_t>(what);
  };
  const auto reaches = [&](ur_device_info_t memory) {
    return (flags(memory) & UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS) != 0;
  };
  const auto shares_atomically = [&](ur_device_info_t memory) {
    return (flags(memory) & UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS) != 0;
  };
  // OpenCL's sub-group functions are only for a whole sub-group.
  const bool has_parts = device.isa() != jit::instruction_set::spirv;
  // Falx's own JIT compiles and links for every device that it offers, and images can be plain
  // memory.
  const std::pair<aspect, bool> facts[] = {
      {aspect::cpu, device.type() == device_type::cpu},
      {aspect::gpu, device.type() == device_type::gpu},
      {aspect::accelerator, device.type() == device_type::accelerator},
      {aspect::custom, device.type() == device_type::custom},
      {aspect::fp16, flags(UR_DEVICE_INFO_HALF_FP_CONFIG) != 0},
      {aspect::fp64, flags(UR_DEVICE_INFO_DOUBLE_FP_CONFIG) != 0},
      {aspect::atomic64, device.optional_info<ur_bool_t>(UR_DEVICE_INFO_ATOMIC_64) != 0},
      {aspect::image, true},
      {aspect::ext_intel_legacy_image, true},
      {aspect::ext_oneapi_srgb, true},
      {aspect::ext_oneapi_bindless_images, true},
      {aspect::online_compiler, true},
      {aspect::online_linker, true},
      {aspect::ext_oneapi_native_assert, true},
      {aspect::ext_oneapi_atomic16, true},
      {aspect::ext_oneapi_async_memory_alloc, true},
      {aspect::ext_intel_matrix, true},
      {aspect::ext_oneapi_fragment, has_parts},
      {aspect::ext_oneapi_chunk, has_parts},
      {aspect::ext_oneapi_ballot_group, has_parts},
      {aspect::ext_oneapi_fixed_size_group, has_parts},
      {aspect::ext_oneapi_opportunistic_group, has_parts},
      {aspect::queue_profiling,
       (flags(UR_DEVICE_INFO_QUEUE_PROPERTIES) & UR_QUEUE_FLAG_PROFILING_ENABLE) != 0},
      {aspect::usm_device_allocations, reaches(UR_DEVICE_INFO_USM_DEVICE_SUPPORT)},
      {aspect::usm_host_allocations, reaches(UR_DEVICE_INFO_USM_HOST_SUPPORT)},
      {aspect::usm_atomic_host_allocations, shares_atomically(UR_DEVICE_INFO_USM_HOST_SUPPORT)},
      {aspect::usm_shared_allocations, reaches(UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT)},
      {aspect::usm_atomic_shared_allocations,
       shares_atomically(UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT)},
      {aspect::usm_system_allocations, reaches(UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT)},
      {aspect::ext_oneapi_graph, device.optional_info<std::uint32_t>(
                                     UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP) != 0},
      {aspect::ext_oneapi_limited_graph,
       device.optional_info<ur_bool_t>(UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP) != 0},
  };
  std::uint64_t aspects = 0;
  for (const auto& [which, present] : facts)
    if (present) aspects |= sycl::detail::aspect_bit(which);
  return aspects;
}

} // namespace

device_impl::device_impl(platform_impl& platform, ur::device handle, std::string index,
                         device_impl* parent)
    : platform_(&platform), parent_(parent), handle_(std::move(handle)), index_(std::move(index)) {
  type_ = type_from(info<ur_device_type_t>(UR_DEVICE_INFO_TYPE));
  name_ = info<std::string>(UR_DEVICE_INFO_NAME);
  if (urFalxDeviceGetTarget(handle_.get(), &target_) != UR_RESULT_SUCCESS) {
    target_ = {};
    target_.isa = UR_FALX_ISA_NONE;
    target_.reason = "its adapter does not say what code the device runs";
    target_.remedy = "use the adapter that came with Falx";
  }
  if (isa())
    model_ = jit::model_of(*isa(), target_.arch,
                           (target_.flags & UR_FALX_TARGET_FLAG_SPLITS_RANGES) == 0);
}

std::optional<jit::instruction_set> device_impl::isa() const {
  switch (target_.isa) {
  case UR_FALX_ISA_X86_64: return jit::instruction_set::x86_64;
  case UR_FALX_ISA_PTX: return jit::instruction_set::ptx;
  case UR_FALX_ISA_AMDGPU: return jit::instruction_set::amdgpu;
  case UR_FALX_ISA_SPIRV: return jit::instruction_set::spirv;
  default: return std::nullopt;
  }
}

std::string device_impl::label() const {
  return concat('[', platform_->backend_name(), ':', selection::name_of(selection_type(type_)), ':',
                index_, ']');
}

std::string device_impl::description() const { return concat(label(), ' ', name_); }

const device_limits& device_impl::limits() const {
  std::call_once(limits_read_, [this] {
    using sizes = std::array<std::size_t, 3>;
    limits_ = {
        .compute_units = info<std::uint32_t>(UR_DEVICE_INFO_MAX_COMPUTE_UNITS),
        .max_work_group_size = info<std::size_t>(UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE),
        .max_local_size = info<sizes>(UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES),
        .max_group_count = info<sizes>(UR_DEVICE_INFO_MAX_WORK_GROUPS_3D),
        .local_memory_bytes = info<std::uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE),
        .sub_group_sizes = info<std::vector<std::uint32_t>>(UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL),
        .aspects = read_aspects(*this),
    };
  });
  return limits_;
}

bool device_impl::has(aspect which) const {
  return aspects_among(sycl::detail::aspect_bit(which)) != 0;
}

std::uint64_t device_impl::aspects_among(std::uint64_t wanted) const {
  std::uint64_t present = limits().aspects & wanted;
  if (present == wanted) return present;
  // These are asked only when wanted: to tell its free memory, a GPU must be woken.
#define FALX_QUERY(name, of, query, ...) {aspect::ext_intel_##of, UR_DEVICE_INFO_##query},
  constexpr std::pair<aspect, ur_device_info_t> queries[] = {FALX_HARDWARE_QUERIES(FALX_QUERY)};
#undef FALX_QUERY
  for (const auto& [which, query] : queries)
    if (const auto bit = sycl::detail::aspect_bit(which); (wanted & bit) != 0 && answers(query))
      present |= bit;
  return present;
}

bool device_impl::answers(ur_device_info_t what) const {
  std::size_t size = 0;
  return urDeviceGetInfo(handle(), what, 0, nullptr, &size) !=
         UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
}

std::vector<ur::device>
device_impl::partition(std::span<const ur_device_partition_property_t> how) const {
  const ur_device_partition_properties_t properties{UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES,
                                                    nullptr, how.data(), how.size()};
  std::uint32_t count = 0;
  FALX_UR(*this, urDevicePartition, handle(), &properties, 0, nullptr, &count);
  std::vector<ur_device_handle_t> parts(count);
  if (count != 0)
    FALX_UR(*this, urDevicePartition, handle(), &properties, count, parts.data(), nullptr);
  return {parts.begin(), parts.end()};
}

const char* name_of(aspect which) {
  switch (which) {
#define FALX_CASE(name)                                                                            \
  case aspect::name: return #name;
    FALX_ASPECTS(FALX_CASE)
#undef FALX_CASE
  }
  return "unknown";
}

selection::device_type selection_type(device_type type) {
  switch (type) {
  case device_type::cpu: return selection::device_type::cpu;
  case device_type::gpu: return selection::device_type::gpu;
  case device_type::accelerator: return selection::device_type::accelerator;
  default: return selection::device_type::other;
  }
}

} // namespace falx::runtime
