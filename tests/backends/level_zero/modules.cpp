// Modules and kernels, which are OpenCL's programs and kernels.
#include "backends/level_zero/driver.hpp"
#include "support/immortal.hpp"

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

enum class parameter { value, global_pointer, local_pointer };

struct _ze_module_build_log_handle_t {
  std::string text;
};

struct _ze_module_handle_t : falx::test::ze::resource {
  falx::test::ze::cl::owned<cl_program> program;
  std::map<std::string, std::vector<parameter>> kernels;
};

struct _ze_kernel_handle_t : falx::test::ze::resource {
  struct argument {
    std::size_t size;
    /// Empty for local memory.
    std::string value;
  };

  std::shared_ptr<void> module;
  falx::test::ze::cl::owned<cl_kernel> code;
  std::vector<parameter> parameters;
  std::vector<std::optional<argument>> arguments;
  std::array<std::size_t, 3> group{};
  std::array<std::size_t, 3> offset{};
};

namespace falx::test::ze {
namespace {

opencl_device find_opencl() {
  cl::postpone_exit_of_drivers();
  std::array<cl_platform_id, 8> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (auto* const platform : platforms) {
    opencl_device found;
    if (!platform ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &found.id, nullptr) != CL_SUCCESS ||
        cl::ask_text(clGetDeviceInfo, found.id, CL_DEVICE_IL_VERSION).empty())
      continue;
    found.context = clCreateContext(nullptr, 1, &found.id, nullptr, nullptr, nullptr);
    found.queue = clCreateCommandQueue(found.context, found.id, 0, nullptr);
    found.sub_group_sizes = {1};
    if (cl::ask_text(clGetDeviceInfo, found.id, CL_DEVICE_EXTENSIONS)
            .find("cl_intel_spirv_subgroups") != std::string::npos)
      found.sub_group_sizes =
          cl::ask_list<std::size_t>(clGetDeviceInfo, found.id, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    return found;
  }
  return {};
}

void copy_text(const std::string& text, std::size_t* size, char* out) {
  if (out) std::snprintf(out, *size, "%s", text.c_str());
  *size = text.size() + 1;
}

/// OpenCL sets a pointer and a value with different calls, and need not say which a parameter is.
std::map<std::string, std::vector<parameter>> kernels_of(std::span<const std::uint8_t> bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  std::map<std::string, std::vector<parameter>> kernels;
  std::map<std::uint32_t, std::vector<parameter>*> by_id;
  std::map<std::uint32_t, parameter> types;
  std::vector<parameter>* current = nullptr;
  constexpr std::size_t header = 5;
  for (std::size_t at = header; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const std::uint32_t* operands = words.data() + at + 1;
    const std::uint32_t operation = words[at] & spv::OpCodeMask;
    if (operation == spv::OpEntryPoint)
      by_id[operands[1]] = &kernels[reinterpret_cast<const char*>(operands + 2)];
    if (operation == spv::OpTypePointer && operands[1] == spv::StorageClassCrossWorkgroup)
      types[operands[0]] = parameter::global_pointer;
    if (operation == spv::OpTypePointer && operands[1] == spv::StorageClassWorkgroup)
      types[operands[0]] = parameter::local_pointer;
    if (operation == spv::OpFunction) current = by_id[operands[1]];
    if (operation == spv::OpFunctionParameter && current) current->push_back(types[operands[0]]);
  }
  return kernels;
}

void create_module(ze_context_handle_t, ze_device_handle_t, const ze_module_desc_t* description,
                   ze_module_handle_t* out, ze_module_build_log_handle_t* log) {
  if (log) *log = new _ze_module_build_log_handle_t;
  if (description->format != ZE_MODULE_FORMAT_IL_SPIRV)
    throw refusal{ZE_RESULT_ERROR_INVALID_NATIVE_BINARY};
  require(!description->pNext &&
              (!description->pConstants || description->pConstants->numConstants == 0),
          "this driver links no modules and sets no constants",
          ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  std::string options;
  if (description->pBuildFlags &&
      std::strstr(description->pBuildFlags, "-ze-fp32-correctly-rounded-divide-sqrt"))
    options += " -cl-fp32-correctly-rounded-divide-sqrt";

  auto made = std::make_unique<_ze_module_handle_t>();
  made->program.reset(clCreateProgramWithIL(opencl().context, description->pInputModule,
                                            description->inputSize, nullptr));
  auto* const program = made->program.get();
  if (!program ||
      clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    if (log)
      (*log)->text =
          program ? cl::ask_text(clGetProgramBuildInfo, program, opencl().id, CL_PROGRAM_BUILD_LOG)
                  : "it is not SPIR-V";
    throw refusal{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  }
  made->kernels = kernels_of({description->pInputModule, description->inputSize});
  *out = made.release();
}

void list_kernels(ze_module_handle_t module, std::uint32_t* count, const char** out) {
  answer_list(module->kernels.size(), count, out, [&](auto& each, auto index) {
    each = std::next(module->kernels.begin(), index)->first.c_str();
  });
}

void describe_module(ze_module_handle_t, ze_module_properties_t* out) { out->flags = 0; }

void read_log(ze_module_build_log_handle_t log, std::size_t* size, char* out) {
  copy_text(log->text, size, out);
}

void destroy_log(ze_module_build_log_handle_t log) { delete log; }

void create_kernel(ze_module_handle_t module, const ze_kernel_desc_t* description,
                   ze_kernel_handle_t* out) {
  auto made = std::make_unique<_ze_kernel_handle_t>();
  made->module = module->token;
  made->code.reset(clCreateKernel(module->program.get(), description->pKernelName, nullptr));
  if (!made->code) throw refusal{ZE_RESULT_ERROR_INVALID_KERNEL_NAME};
  made->parameters = module->kernels.at(description->pKernelName);
  made->arguments.resize(made->parameters.size());
  *out = made.release();
}

std::array<std::size_t, 3> required_group(ze_kernel_handle_t kernel) {
  return cl::ask<std::array<std::size_t, 3>>(clGetKernelWorkGroupInfo, kernel->code.get(),
                                             opencl().id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
}

void describe_kernel(ze_kernel_handle_t kernel, ze_kernel_properties_t* out) {
  *out = {out->stype, out->pNext};
  const auto [x, y, z] = required_group(kernel);
  std::tie(out->requiredGroupSizeX, out->requiredGroupSizeY, out->requiredGroupSizeZ) =
      std::tuple(x, y, z);
  out->numKernelArgs = kernel->arguments.size();
  out->maxSubgroupSize = std::min<std::size_t>(opencl().sub_group_sizes.back(), 16);
  out->maxNumSubgroups = max_group_size / out->maxSubgroupSize;
  if (auto* limit = find_extension<later::kernel_group_limit>(out->pNext))
    limit->value = max_group_size;
}

void name_kernel(ze_kernel_handle_t kernel, std::size_t* size, char* out) {
  copy_text(cl::ask_text(clGetKernelInfo, kernel->code.get(), CL_KERNEL_FUNCTION_NAME), size, out);
}

void set_argument(ze_kernel_handle_t kernel, std::uint32_t index, std::size_t size,
                  const void* value) {
  require(index < kernel->arguments.size(), "a kernel has no such argument",
          ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
  // Null stands for zeros, as it does for Intel's driver.
  const bool is_local = kernel->parameters[index] == parameter::local_pointer;
  require(!is_local || !value, "local memory is given a value");
  kernel->arguments[index] = {size, value ? std::string(static_cast<const char*>(value), size)
                                          : std::string(is_local ? 0 : size, '\0')};
}

void set_group(ze_kernel_handle_t kernel, std::size_t x, std::size_t y, std::size_t z) {
  const auto required = required_group(kernel);
  require(x * y * z != 0 && x * y * z <= max_group_size &&
              (required[0] == 0 || required == std::array{x, y, z}),
          "a kernel cannot run in groups of this size",
          ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
  kernel->group = {x, y, z};
}

void suggest_group(ze_kernel_handle_t, std::uint32_t width, std::uint32_t, std::uint32_t,
                   std::uint32_t* x, std::uint32_t* y, std::uint32_t* z) {
  for (*x = 256; width % *x != 0;) --*x;
  *y = *z = 1;
}

void set_offset(ze_kernel_handle_t kernel, std::size_t x, std::size_t y, std::size_t z) {
  kernel->offset = {x, y, z};
}

/// On the engine's thread, where no caller can be told.
void must_succeed(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "test driver: OpenCL failed a launch with error %d\n", status);
  std::abort();
}

} // namespace

const opencl_device& opencl() {
  static immortal<opencl_device> found(find_opencl());
  return *found;
}

command launch_of(ze_kernel_handle_t kernel, const ze_group_count_t& grid) {
  require(std::ranges::count(kernel->arguments, false,
                             [](const auto& each) { return each.has_value(); }) == 0,
          "a kernel is launched without all its arguments");
  require(kernel->group[0] != 0, "a kernel is launched without a group size");
  const auto [x, y, z] = kernel->group;
  const std::array global{x * grid.groupCountX, y * grid.groupCountY, z * grid.groupCountZ};
  const auto run = [kernel, global, arguments = kernel->arguments, group = kernel->group,
                    offset = kernel->offset] {
    auto* const code = kernel->code.get();
    for (cl_uint index = 0; index < arguments.size(); ++index) {
      const auto& [size, value] = *arguments[index];
      void* address = nullptr;
      std::memcpy(&address, value.data(), std::min(value.size(), sizeof address));
      must_succeed(kernel->parameters[index] == parameter::global_pointer
                       ? clSetKernelArgSVMPointer(code, index, address)
                       : clSetKernelArg(code, index, size, value.empty() ? nullptr : value.data()));
    }
    must_succeed(clEnqueueNDRangeKernel(opencl().queue, code, 3, offset.data(), global.data(),
                                        group.data(), 0, nullptr, nullptr));
    must_succeed(clFinish(opencl().queue));
  };
  return {.action = run, .uses = {kernel->token}};
}

FALX_ZE_TABLE(Module, module) {
  table.pfnCreate = entry<create_module>();
  table.pfnDestroy = entry<destroy<_ze_module_handle_t>>();
  table.pfnGetKernelNames = entry<list_kernels>();
  table.pfnGetProperties = entry<describe_module>();
}

FALX_ZE_TABLE(ModuleBuildLog, module_build_log) {
  table.pfnGetString = entry<read_log>();
  table.pfnDestroy = entry<destroy_log>();
}

FALX_ZE_TABLE(Kernel, kernel) {
  table.pfnCreate = entry<create_kernel>();
  table.pfnDestroy = entry<destroy<_ze_kernel_handle_t>>();
  table.pfnGetProperties = entry<describe_kernel>();
  table.pfnGetName = entry<name_kernel>();
  table.pfnSetArgumentValue = entry<set_argument>();
  table.pfnSetGroupSize = entry<set_group>();
  table.pfnSuggestGroupSize = entry<suggest_group>();
  table.pfnSetIndirectAccess = ignore;
  table.pfnSetCacheConfig = ignore;
}

FALX_ZE_TABLE(KernelExp, kernel_exp) { table.pfnSetGlobalOffsetExp = entry<set_offset>(); }

} // namespace falx::test::ze
