// Programs and kernels.
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/launch_geometry.hpp"

#include <algorithm>

namespace falx::adapter::calls {
namespace {

void create_from_binaries(context& owner, std::uint32_t count, const ur_device_handle_t* handles,
                          const std::size_t* sizes, const std::uint8_t** data,
                          const ur_program_properties_t*, ur_program_handle_t* out) {
  std::vector<std::span<const std::uint8_t>> binaries;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (sizes[index] == 0) throw failure(UR_RESULT_ERROR_INVALID_SIZE, "a binary is empty");
    binaries.emplace_back(data[index], sizes[index]);
  }
  *out = owner.make_program(devices_of(count, handles), binaries).detach();
}

void create_from_il(context& owner, const void* il, std::size_t size,
                    const ur_program_properties_t*, ur_program_handle_t* out) {
  *out = owner.make_program_from_il({static_cast<const std::uint8_t*>(il), size}).detach();
}

void adopt_program(ur_native_handle_t native, context& owner,
                   const ur_program_native_properties_t* properties, ur_program_handle_t* out) {
  *out = owner.adopt_program(native, owns_native(properties)).detach();
}

void build(context*, program& subject, const char* options) { subject.build(options); }

/// Binaries are complete programs, so one links with no other.
void link_programs(context&, std::uint32_t count, const ur_program_handle_t* inputs,
                   const char* options, ur_program_handle_t* out) {
  *out = nullptr;
  if (count != 1) unsupported("linking several programs");
  ref linked(static_cast<program*>(inputs[0]));
  linked->build(options);
  *out = linked.detach();
}

void function_pointer(device& target, program& subject, const char* name, void** out) {
  subject.require_built();
  *out = subject.function_address(target, name);
}

void global_pointer(device& target, program& subject, const char* name, std::size_t* size,
                    void** out) {
  subject.require_built();
  const std::span<std::byte> variable = subject.global_variable(target, name);
  if (size) *size = variable.size();
  *out = variable.data();
}

bool program_info(program& subject, ur_program_info_t query, answer out) {
  switch (query) {
  case UR_PROGRAM_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  case UR_PROGRAM_INFO_CONTEXT: return out.as<ur_context_handle_t>(subject.home.get());
  case UR_PROGRAM_INFO_NUM_DEVICES: return out.as<std::uint32_t>(subject.devices.size());
  case UR_PROGRAM_INFO_DEVICES: return answer_devices(subject.devices, out);
  case UR_PROGRAM_INFO_IL: return out.bytes(nullptr, 0);
  case UR_PROGRAM_INFO_BINARY_SIZES: {
    std::vector<std::size_t> sizes;
    sizes.reserve(subject.binaries.size());
    for (const auto& binary : subject.binaries) sizes.push_back(binary.size());
    return out.list<std::size_t>(sizes);
  }
  case UR_PROGRAM_INFO_BINARIES: {
    const auto places = out.given<std::uint8_t*>(subject.binaries.size());
    for (std::size_t index = 0; index < places.size(); ++index)
      if (places[index])
        std::copy(subject.binaries[index].begin(), subject.binaries[index].end(), places[index]);
    return true;
  }
  case UR_PROGRAM_INFO_NUM_KERNELS:
    subject.require_built();
    return out.as<std::size_t>(subject.kernel_names().size());
  case UR_PROGRAM_INFO_KERNEL_NAMES:
    subject.require_built();
    return out.text(join(subject.kernel_names(), ";"));
  default: return false;
  }
}

bool build_info(program& subject, device&, ur_program_build_info_t query, answer out) {
  switch (query) {
  case UR_PROGRAM_BUILD_INFO_STATUS: return out.as<ur_program_build_status_t>(subject.status);
  case UR_PROGRAM_BUILD_INFO_OPTIONS: return out.text(subject.build_options);
  case UR_PROGRAM_BUILD_INFO_LOG: return out.text(subject.build_log);
  case UR_PROGRAM_BUILD_INFO_BINARY_TYPE:
    return out.as<ur_program_binary_type_t>(subject.status == UR_PROGRAM_BUILD_STATUS_SUCCESS
                                                ? UR_PROGRAM_BINARY_TYPE_EXECUTABLE
                                                : UR_PROGRAM_BINARY_TYPE_NONE);
  default: return false;
  }
}

void create_kernel(program& source, const char* name, ur_kernel_handle_t* out) {
  source.require_built();
  *out = source.make_kernel(name).detach();
}

void adopt_kernel(ur_native_handle_t native, context&, program& source,
                  const ur_kernel_native_properties_t* properties, ur_kernel_handle_t* out) {
  *out = source.adopt_kernel(native, owns_native(properties)).detach();
}

void set_value(kernel& subject, std::uint32_t index, std::size_t size, const void*,
               const void* value) {
  subject.arguments.set_value(index, value, size);
}

void set_local(kernel& subject, std::uint32_t index, std::size_t size, const void*) {
  subject.arguments.set_local(index, size);
}

void set_pointer(kernel& subject, std::uint32_t index, const void*, const void* address) {
  subject.arguments.set_pointer(index, address);
}

void set_buffer(kernel& subject, std::uint32_t index, const void*, buffer* memory) {
  subject.arguments.set_pointer(index, memory ? memory->at(0, 0) : nullptr);
}

/// Every allocation is always within a kernel's reach, and the cache setting is only a hint.
void set_execution_info(kernel&, ur_kernel_exec_info_t, std::size_t, const void*, const void*) {}

bool kernel_info(kernel& subject, ur_kernel_info_t query, answer out) {
  switch (query) {
  case UR_KERNEL_INFO_FUNCTION_NAME: return out.text(subject.name);
  case UR_KERNEL_INFO_NUM_ARGS: return out.as<std::uint32_t>(subject.arguments.count());
  case UR_KERNEL_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  case UR_KERNEL_INFO_CONTEXT: return out.as<ur_context_handle_t>(subject.home->home.get());
  case UR_KERNEL_INFO_PROGRAM: return out.as<ur_program_handle_t>(subject.home.get());
  case UR_KERNEL_INFO_ATTRIBUTES: return out.text("");
  case UR_KERNEL_INFO_NUM_REGS:
    return out.as<std::uint32_t>(subject.facts(*subject.home->devices.front()).registers);
  default: return false;
  }
}

bool group_info(kernel& subject, device& target, ur_kernel_group_info_t query, answer out) {
  const kernel_facts facts = subject.facts(target);
  switch (query) {
  case UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE: return out.as<std::size_t>(facts.max_group_size);
  case UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE:
    return out.list<std::size_t>(facts.required_group_size);
  case UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE: return out.as<std::size_t>(facts.local_bytes);
  case UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return out.as<std::size_t>(facts.preferred_group_multiple);
  case UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE: return out.as<std::size_t>(facts.private_bytes);
  case UR_KERNEL_GROUP_INFO_COMPILE_MAX_WORK_GROUP_SIZE: return out.as<extent>({});
  case UR_KERNEL_GROUP_INFO_COMPILE_MAX_LINEAR_WORK_GROUP_SIZE: return out.as<std::size_t>(0);
  default: return false;
  }
}

bool sub_group_info(kernel& subject, device& target, ur_kernel_sub_group_info_t query, answer out) {
  const kernel_facts facts = subject.facts(target);
  switch (query) {
  case UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE:
    return out.as<std::uint32_t>(facts.sub_group_size);
  case UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS:
    return out.as<std::uint32_t>((facts.max_group_size - 1) / facts.sub_group_size + 1);
  case UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS:
  case UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL: return out.as<std::uint32_t>(0);
  default: return false;
  }
}

void suggest_size(kernel& subject, queue& on, std::uint32_t dimensions, const std::size_t*,
                  const std::size_t* global, std::size_t* out) {
  const extent group =
      suggest_group_size(subject.facts(*on.target), extent_of(dimensions, global, 1));
  std::copy_n(group.begin(), dimensions, out);
}

void cooperative_groups(kernel& subject, device& target, std::uint32_t dimensions,
                        const std::size_t* local, std::size_t local_bytes, std::uint32_t* out) {
  const extent group = extent_of(dimensions, local, 1);
  *out = subject.max_cooperative_groups(target, group[0] * group[1] * group[2], local_bytes);
}

} // namespace

void add_program_calls(ur_dditable_t& table) {
  table.Program.pfnCreateWithBinary = entry<create_from_binaries>();
  table.Program.pfnCreateWithIL = entry<create_from_il>();
  table.Program.pfnCreateWithNativeHandle = entry<adopt_program>();
  table.Program.pfnBuild = entry<build>();
  table.Program.pfnCompile = entry<build>();
  table.Program.pfnLink = entry<link_programs>();
  table.Program.pfnRetain = entry<retain<program>>();
  table.Program.pfnRelease = entry<release<program>>();
  table.Program.pfnGetFunctionPointer = entry<function_pointer>();
  table.Program.pfnGetGlobalVariablePointer = entry<global_pointer>();
  table.Program.pfnGetInfo = entry<program_info>();
  table.Program.pfnGetBuildInfo = entry<build_info>();
  table.Program.pfnGetNativeHandle = entry<native_handle<program>>();

  table.Kernel.pfnCreate = entry<create_kernel>();
  table.Kernel.pfnCreateWithNativeHandle = entry<adopt_kernel>();
  table.Kernel.pfnRetain = entry<retain<kernel>>();
  table.Kernel.pfnRelease = entry<release<kernel>>();
  table.Kernel.pfnGetNativeHandle = entry<native_handle<kernel>>();
  table.Kernel.pfnSetArgValue = entry<set_value>();
  table.Kernel.pfnSetArgLocal = entry<set_local>();
  table.Kernel.pfnSetArgPointer = entry<set_pointer>();
  table.Kernel.pfnSetArgMemObj = entry<set_buffer>();
  table.Kernel.pfnSetExecInfo = entry<set_execution_info>();
  table.Kernel.pfnGetInfo = entry<kernel_info>();
  table.Kernel.pfnGetGroupInfo = entry<group_info>();
  table.Kernel.pfnGetSubGroupInfo = entry<sub_group_info>();
  table.Kernel.pfnGetSuggestedLocalWorkSize = entry<suggest_size>();
  table.Kernel.pfnSuggestMaxCooperativeGroupCount = entry<cooperative_groups>();
}

} // namespace falx::adapter::calls
