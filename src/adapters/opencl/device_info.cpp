#include "adapters/opencl/device.hpp"
#include "adapters/spirv/pci_address.hpp"

#include <array>
#include <optional>

namespace falx::adapter::opencl {
namespace {

/// The OpenCL query whose answer has the same type and meaning.
std::optional<cl_device_info> counterpart(ur_device_info_t query) {
#define FALX_SAME(name)                                                                            \
  case UR_DEVICE_INFO_##name: return CL_DEVICE_##name;
#define FALX_WIDTHS(type)                                                                          \
  FALX_SAME(PREFERRED_VECTOR_WIDTH_##type) FALX_SAME(NATIVE_VECTOR_WIDTH_##type)
  switch (query) {
    // clang-format off
  FALX_SAME(NAME) FALX_SAME(VENDOR) FALX_SAME(VENDOR_ID) FALX_SAME(PROFILE) FALX_SAME(VERSION)
  FALX_SAME(EXTENSIONS) FALX_SAME(ADDRESS_BITS) FALX_SAME(PROFILING_TIMER_RESOLUTION)
  FALX_SAME(MAX_COMPUTE_UNITS) FALX_SAME(MAX_CLOCK_FREQUENCY) FALX_SAME(MAX_WORK_GROUP_SIZE)
  FALX_SAME(MAX_WORK_ITEM_SIZES) FALX_SAME(MAX_MEM_ALLOC_SIZE) FALX_SAME(MEM_BASE_ADDR_ALIGN)
  FALX_SAME(GLOBAL_MEM_SIZE) FALX_SAME(GLOBAL_MEM_CACHE_SIZE) FALX_SAME(GLOBAL_MEM_CACHE_TYPE)
  FALX_SAME(GLOBAL_MEM_CACHELINE_SIZE) FALX_SAME(LOCAL_MEM_SIZE) FALX_SAME(LOCAL_MEM_TYPE)
  FALX_WIDTHS(CHAR) FALX_WIDTHS(SHORT) FALX_WIDTHS(INT) FALX_WIDTHS(LONG)
  FALX_WIDTHS(HALF) FALX_WIDTHS(FLOAT) FALX_WIDTHS(DOUBLE)
      // clang-format on
      case UR_DEVICE_INFO_DRIVER_VERSION:
    return CL_DRIVER_VERSION;
    default : return std::nullopt;
  }
}

using bit_pair = std::pair<cl_bitfield, std::uint32_t>;

std::uint32_t translate(cl_bitfield bits, std::initializer_list<bit_pair> pairs) {
  std::uint32_t flags = 0;
  for (const auto& [bit, flag] : pairs)
    if (bits & bit) flags |= flag;
  return flags;
}

std::uint32_t arithmetic(cl_device_fp_config bits) {
#define FALX_FP(name)                                                                              \
  {                                                                                                \
    CL_FP_##name, UR_DEVICE_FP_CAPABILITY_FLAG_##name                                              \
  }
  return translate(bits, {FALX_FP(DENORM), FALX_FP(INF_NAN), FALX_FP(ROUND_TO_NEAREST),
                          FALX_FP(ROUND_TO_ZERO), FALX_FP(ROUND_TO_INF), FALX_FP(FMA),
                          FALX_FP(SOFT_FLOAT), FALX_FP(CORRECTLY_ROUNDED_DIVIDE_SQRT)});
}

/// Before OpenCL 3.0 there is no query, and every order and scope is required.
cl_bitfield atomics(const device& subject, cl_device_info query) {
  return subject.version() < 300 ? ~cl_bitfield{} : subject.get<cl_bitfield>(query);
}

std::uint32_t orders(cl_bitfield bits) {
#define FALX_ORDER(name) UR_MEMORY_ORDER_CAPABILITY_FLAG_##name
  return translate(bits, {{CL_DEVICE_ATOMIC_ORDER_RELAXED, FALX_ORDER(RELAXED)},
                          {CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
                           FALX_ORDER(ACQUIRE) | FALX_ORDER(RELEASE) | FALX_ORDER(ACQ_REL)},
                          {CL_DEVICE_ATOMIC_ORDER_SEQ_CST, FALX_ORDER(SEQ_CST)}});
}

std::uint32_t scopes(cl_bitfield bits) {
#define FALX_SCOPE(name) UR_MEMORY_SCOPE_CAPABILITY_FLAG_##name
  return translate(bits, {{CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
                           FALX_SCOPE(WORK_ITEM) | FALX_SCOPE(SUB_GROUP) | FALX_SCOPE(WORK_GROUP)},
                          {CL_DEVICE_ATOMIC_SCOPE_DEVICE, FALX_SCOPE(DEVICE)},
                          {CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, FALX_SCOPE(SYSTEM)}});
}

} // namespace

bool device::describe_hardware(ur_device_info_t query, const answer& out) const {
  if (query == UR_DEVICE_INFO_PCI_ADDRESS && has_extension("cl_khr_pci_bus_info")) {
    const auto place = get<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
    return out.text(
        spirv::pci_address(place.pci_domain, place.pci_bus, place.pci_device, place.pci_function));
  }
  const auto intels = [&](cl_device_info same) {
    return is_intel_gpu() && out.as<std::uint32_t>(get<cl_uint>(same));
  };
  switch (query) {
  case UR_DEVICE_INFO_DEVICE_ID: return intels(CL_DEVICE_ID_INTEL);
  case UR_DEVICE_INFO_GPU_EU_COUNT: return intels(CL_DEVICE_MAX_COMPUTE_UNITS);
  case UR_DEVICE_INFO_GPU_EU_SLICES: return intels(CL_DEVICE_NUM_SLICES_INTEL);
  case UR_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE:
    return intels(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL);
  case UR_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE:
    return intels(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL);
  case UR_DEVICE_INFO_GPU_HW_THREADS_PER_EU: return intels(CL_DEVICE_NUM_THREADS_PER_EU_INTEL);
  default: return false;
  }
}

bool device::describe(ur_device_info_t query, const answer& out) {
  if (const auto same = counterpart(query)) {
    const auto bytes = ask_list<std::byte>(clGetDeviceInfo, id, *same);
    return !bytes.empty() && out.list<std::byte>(bytes);
  }
  const auto flags = [&](std::uint32_t bits) { return out.as<std::uint32_t>(bits); };
  switch (query) {
  case UR_DEVICE_INFO_IL_VERSION: return out.text(text(CL_DEVICE_IL_VERSION));
  case UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION:
    return out.text(concat(version() / 100, '.', version() / 10 % 10));
  case UR_DEVICE_INFO_UUID:
    return has_extension("cl_khr_device_uuid") &&
           out.list<std::uint8_t>(ask_list<std::uint8_t>(clGetDeviceInfo, id, CL_DEVICE_UUID_KHR));
  case UR_DEVICE_INFO_AVAILABLE: return out.flag(get<cl_bool>(CL_DEVICE_AVAILABLE));
  case UR_DEVICE_INFO_COMPILER_AVAILABLE:
    return out.flag(get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE));
  case UR_DEVICE_INFO_HOST_UNIFIED_MEMORY:
    return out.flag(get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY));
  case UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT:
    return out.flag(get<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT));
  case UR_DEVICE_INFO_ATOMIC_64:
    return out.flag(has_extension("cl_khr_int64_base_atomics") &&
                    has_extension("cl_khr_int64_extended_atomics"));
  case UR_DEVICE_INFO_HALF_FP_CONFIG:
    return flags(arithmetic(get<cl_bitfield>(CL_DEVICE_HALF_FP_CONFIG)));
  case UR_DEVICE_INFO_SINGLE_FP_CONFIG:
    return flags(arithmetic(get<cl_bitfield>(CL_DEVICE_SINGLE_FP_CONFIG)));
  case UR_DEVICE_INFO_DOUBLE_FP_CONFIG:
    return flags(arithmetic(get<cl_bitfield>(CL_DEVICE_DOUBLE_FP_CONFIG)));
  case UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES:
    return flags(orders(atomics(*this, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)));
  case UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES:
    return flags(scopes(atomics(*this, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)));
  case UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES:
    return flags(orders(atomics(*this, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)));
  case UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES:
    return flags(scopes(atomics(*this, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)));
  case UR_DEVICE_INFO_USM_HOST_SUPPORT:
  case UR_DEVICE_INFO_USM_DEVICE_SUPPORT:
  case UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT:
  case UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT:
  case UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT: return flags(memory().access(id, query));
  case UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL: return out.list<std::uint32_t>(sub_group_sizes());
  case UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS:
    return out.as<std::uint32_t>(get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) /
                                 sub_group_sizes().front());
  case UR_DEVICE_INFO_MAX_WORK_GROUPS_3D:
    return out.as<std::array<std::size_t, 3>>({INT32_MAX, INT32_MAX, INT32_MAX});
  default: return describe_hardware(query, out);
  }
}

} // namespace falx::adapter::opencl
