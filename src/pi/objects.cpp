// Devices, contexts, queues, memory, programs and kernels. The flags of queues and of buffers have
// the same bits on both sides.
#include "pi/table.hpp"

#include <vector>

namespace falx::pi {
namespace {

ur_result_t get_devices(ur_platform_handle_t platform, cl_device_type type, std::uint32_t room,
                        ur_device_handle_t* out, std::uint32_t* total) {
  ur_device_type_t wanted = UR_DEVICE_TYPE_ALL;
  if (type == CL_DEVICE_TYPE_DEFAULT) wanted = UR_DEVICE_TYPE_DEFAULT;
  if (type == CL_DEVICE_TYPE_CPU) wanted = UR_DEVICE_TYPE_CPU;
  if (type == CL_DEVICE_TYPE_GPU) wanted = UR_DEVICE_TYPE_GPU;
  if (type == CL_DEVICE_TYPE_ACCELERATOR) wanted = UR_DEVICE_TYPE_FPGA;
  if (type == CL_DEVICE_TYPE_CUSTOM) wanted = UR_DEVICE_TYPE_MCA;
  return urDeviceGet(platform, wanted, room, out, total);
}

/// The start of the description of a device binary.
struct binary_header {
  std::uint16_t version;
  std::uint8_t kind;
  std::uint8_t format;
  const char* target;
};

ur_result_t select_binary(ur_device_handle_t device, const binary_header* const* binaries,
                          std::uint32_t count, std::uint32_t* out) {
  std::vector<ur_device_binary_t> described(count);
  for (std::uint32_t index = 0; index < count; ++index)
    described[index] = {UR_STRUCTURE_TYPE_DEVICE_BINARY, nullptr, binaries[index]->target};
  return urDeviceSelectBinary(device, described.data(), count, out);
}

ur_result_t create_context(const void*, std::uint32_t count, const ur_device_handle_t* devices,
                           void*, void*, ur_context_handle_t* out) {
  return urContextCreate(count, devices, nullptr, out);
}

/// The properties are pairs of a key and a value, and then a zero.
ur_result_t create_queue(ur_context_handle_t context, ur_device_handle_t device,
                         const std::uint64_t* properties, ur_queue_handle_t* out) {
  constexpr std::uint64_t flags_key = -1;
  ur_queue_properties_t wanted{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES};
  for (; properties && *properties != 0; properties += 2)
    if (*properties == flags_key) wanted.flags = properties[1];
  return urQueueCreate(context, device, &wanted, out);
}

ur_result_t create_buffer(ur_context_handle_t context, std::uint64_t flags, std::size_t size,
                          void* host, ur_mem_handle_t* out, const void*) {
  const ur_buffer_properties_t properties{UR_STRUCTURE_TYPE_BUFFER_PROPERTIES, nullptr, host};
  return urMemBufferCreate(context, flags, size, host ? &properties : nullptr, out);
}

ur_result_t partition_buffer(ur_mem_handle_t buffer, std::uint64_t flags, std::uint32_t,
                             const cl_buffer_region* part, ur_mem_handle_t* out) {
  const ur_buffer_region_t region{UR_STRUCTURE_TYPE_BUFFER_REGION, nullptr, part->origin,
                                  part->size};
  return urMemBufferPartition(buffer, flags, UR_BUFFER_CREATE_TYPE_REGION, &region, out);
}

ur_result_t allocate_host(void** out, ur_context_handle_t context, const void*, std::size_t size,
                          std::uint32_t alignment) {
  const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
  return urUSMHostAlloc(context, &description, nullptr, size, out);
}

template <auto function>
ur_result_t allocate(void** out, ur_context_handle_t context, ur_device_handle_t device,
                     const void*, std::size_t size, std::uint32_t alignment) {
  const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
  return function(context, device, &description, nullptr, size, out);
}

ur_result_t create_program(ur_context_handle_t context, const void* il, std::size_t size,
                           ur_program_handle_t* out) {
  return urProgramCreateWithIL(context, il, size, nullptr, out);
}

ur_result_t load_program(ur_context_handle_t context, std::uint32_t count,
                         ur_device_handle_t* devices, std::size_t* sizes,
                         const std::uint8_t** binaries, std::size_t, const void*, result* statuses,
                         ur_program_handle_t* out) {
  const ur_result_t code =
      urProgramCreateWithBinary(context, count, devices, sizes, binaries, nullptr, out);
  for (std::uint32_t index = 0; statuses && index < count; ++index) statuses[index] = to_pi(code);
  return code;
}

/// The arguments after the options name headers and a callback, which SYCL leaves null.
template <auto function>
ur_result_t build_program(ur_program_handle_t program, std::uint32_t, const ur_device_handle_t*,
                          const char* options) {
  ur_context_handle_t context = nullptr;
  const ur_result_t code =
      urProgramGetInfo(program, UR_PROGRAM_INFO_CONTEXT, sizeof(void*), &context, nullptr);
  return code ? code : function(context, program, options);
}

ur_result_t link_programs(ur_context_handle_t context, std::uint32_t, const ur_device_handle_t*,
                          const char* options, std::uint32_t count,
                          const ur_program_handle_t* inputs, void*, void*,
                          ur_program_handle_t* out) {
  return urProgramLink(context, count, inputs, options, out);
}

ur_result_t set_value(ur_kernel_handle_t kernel, std::uint32_t index, std::size_t size,
                      const void* value) {
  return value ? urKernelSetArgValue(kernel, index, size, nullptr, value)
               : urKernelSetArgLocal(kernel, index, size, nullptr);
}

ur_result_t set_pointer(ur_kernel_handle_t kernel, std::uint32_t index, std::size_t,
                        const void* const* address) {
  return urKernelSetArgPointer(kernel, index, nullptr, address ? *address : nullptr);
}

ur_result_t set_buffer(ur_kernel_handle_t kernel, std::uint32_t index, const void*,
                       const ur_mem_handle_t* buffer) {
  return urKernelSetArgMemObj(kernel, index, nullptr, buffer ? *buffer : nullptr);
}

ur_result_t set_execution_info(ur_kernel_handle_t kernel, std::uint32_t what, std::size_t,
                               const void* value) {
  constexpr std::uint32_t indirect_access = 0;
  if (what != indirect_access) return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
  return urKernelSetExecInfo(kernel, UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS, sizeof(ur_bool_t),
                             nullptr, value);
}

} // namespace

void add_objects(table& plugin) {
  plugin.set<get_devices>(4);
  plugin.set<urDeviceRetain>(7);
  plugin.set<urDeviceRelease>(8);
  plugin.set<select_binary>(9);
  plugin.set<urDeviceGetGlobalTimestamps>(114);

  plugin.set<create_context>(14);
  plugin.set<urContextRetain>(16);
  plugin.set<urContextRelease>(17);
  plugin.set<create_queue>(22);
  plugin.set<urQueueRetain>(26);
  plugin.set<urQueueRelease>(27);

  plugin.set<create_buffer>(30);
  plugin.set<urMemRetain>(34);
  plugin.set<urMemRelease>(35);
  plugin.set<partition_buffer>(36);
  plugin.set<allocate_host>(95);
  plugin.set<allocate<urUSMDeviceAlloc>>(96);
  plugin.set<allocate<urUSMSharedAlloc>>(97);
  plugin.set<urUSMFree>(98);

  plugin.set<create_program>(40);
  plugin.set<load_program>(41);
  plugin.set<build_program<urProgramCompile>>(43);
  plugin.set<build_program<urProgramBuild>>(44);
  plugin.set<link_programs>(45);
  plugin.set<urProgramRetain>(47);
  plugin.set<urProgramRelease>(48);

  plugin.set<urKernelCreate>(52);
  plugin.set<set_value>(53);
  plugin.set<urKernelRetain>(57);
  plugin.set<urKernelRelease>(58);
  plugin.set<set_pointer>(59);
  plugin.set<set_execution_info>(60);
  plugin.set<set_buffer>(106);
}

} // namespace falx::pi
