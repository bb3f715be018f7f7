#include "adapters/opencl/device.hpp"

#include "adapters/spirv/launch.hpp"

#include <algorithm>

namespace falx::adapter::opencl {
namespace {

ur_device_type_t type_of(cl_device_id id) {
  const auto type = ask<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);
  if (type & CL_DEVICE_TYPE_GPU) return UR_DEVICE_TYPE_GPU;
  return type & CL_DEVICE_TYPE_CPU ? UR_DEVICE_TYPE_CPU : UR_DEVICE_TYPE_FPGA;
}

} // namespace

device::device(platform& owner, cl_device_id handle)
    : adapter::device(owner, type_of(handle)), id(handle) {}

bool device::has_extension(std::string_view name) const {
  return extensions_.find(concat(' ', name, ' ')) != std::string::npos;
}

unsigned device::version() const {
  // "OpenCL MAJOR.MINOR ANYTHING"
  const std::string full = text(CL_DEVICE_VERSION) + std::string(10, '0');
  return (full[7] - '0') * 100 + (full[9] - '0') * 10;
}

std::vector<std::uint32_t> device::sub_group_sizes() const {
  std::vector<std::uint32_t> sizes;
  if (has_extension("cl_intel_spirv_subgroups") && has_extension("cl_intel_required_subgroup_size"))
    for (const std::size_t size :
         ask_list<std::size_t>(clGetDeviceInfo, id, CL_DEVICE_SUB_GROUP_SIZES_INTEL))
      if (size <= 64) sizes.push_back(size);
  if (sizes.empty()) sizes.push_back(1);
  return sizes;
}

std::string device::model() const {
  return concat("OpenCL ", text(CL_DRIVER_VERSION), ' ', text(CL_DEVICE_NAME), ' ',
                is_intel_gpu() ? get<cl_uint>(CL_DEVICE_ID_INTEL) : 0);
}

const char* device::shortcoming() const {
  if (version() < 210 || text(CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos)
    return "its OpenCL driver reads no SPIR-V";
  if (get<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 64) return "its addresses are not 64 bits wide";
  if (version() >= 300 && !get<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))
    return "its OpenCL driver has no generic address space";
  if (!has_memory(UR_DEVICE_INFO_USM_DEVICE_SUPPORT) ||
      !has_memory(UR_DEVICE_INFO_USM_HOST_SUPPORT))
    return "its OpenCL driver has neither unified shared memory nor fine-grained SVM";
  return nullptr;
}

ur_falx_target_t device::target() {
  if (const char* reason = shortcoming())
    return {.isa = UR_FALX_ISA_NONE,
            .reason = reason,
            .remedy = "use the device's own back end, or a newer OpenCL driver"};
  const bool is_cpu = type == UR_DEVICE_TYPE_CPU;
  ur_falx_target_t described = spirv::target_for(sub_group_sizes(), is_cpu, model());
  if (is_cpu && has_memory(UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT))
    described.flags = UR_FALX_TARGET_FLAG_HOST_MEMORY;
  return described;
}

std::uint64_t device::time() {
  if (version() < 210) unsupported("reading its clock");
  cl_ulong on_device = 0;
  cl_ulong on_host = 0;
  FALX_CL(clGetDeviceAndHostTimer, id, &on_device, &on_host);
  return on_device;
}

} // namespace falx::adapter::opencl
