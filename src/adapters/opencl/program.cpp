#include "adapters/opencl/program.hpp"
#include "adapters/spirv/kept_program.hpp"
#include "adapters/spirv/launch.hpp"

namespace falx::adapter::opencl {
namespace {

owned<cl_program> create(cl_context context, cl_device_id device,
                         std::span<const std::uint8_t> binary) {
  const std::uint8_t* data = binary.data();
  const std::size_t size = binary.size();
  return owned<cl_program>(
      spirv::is_module(binary)
          ? FALX_CL_MAKE(clCreateProgramWithIL, context, data, size)
          : FALX_CL_MAKE(clCreateProgramWithBinary, context, 1, &device, &size, &data, nullptr));
}

void build_for(const device& target, cl_program handle, std::string options) {
  if (target.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  // Otherwise offsets from a pointer parameter have 32 bits, and no sign.
  if (target.is_intel_gpu()) options += " -cl-intel-greater-than-4GB-buffer-required";
  const cl_int status = clBuildProgram(handle, 1, &target.id, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    throw failure(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE,
                  "the OpenCL driver cannot build the program: ",
                  trim(ask_text(clGetProgramBuildInfo, handle, target.id, CL_PROGRAM_BUILD_LOG)));
  check(status, "clBuildProgram");
}

std::vector<std::uint8_t> native_binary_of(cl_program handle, cl_device_id device) {
  const auto all = ask_list<cl_device_id>(clGetProgramInfo, handle, CL_PROGRAM_DEVICES);
  const std::size_t index = std::ranges::find(all, device) - all.begin();
  std::vector<std::uint8_t> code(
      ask_list<std::size_t>(clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES).at(index));
  std::vector<std::uint8_t*> places(all.size());
  places[index] = code.data();
  FALX_CL(clGetProgramInfo, handle, CL_PROGRAM_BINARIES, std::span(places).size_bytes(),
          static_cast<void*>(places.data()), nullptr);
  return code;
}

} // namespace

ref<program> program::adopt(context& owner, owned<cl_program> handle) {
  std::vector<adapter::device*> targets;
  targets.reserve(owner.devices.size());
  for (const auto& member : owner.devices) targets.push_back(member.get());
  auto made =
      make<program>(owner, targets, std::vector<std::span<const std::uint8_t>>(targets.size()));
  bool is_built = true;
  for (const adapter::device* target : targets) {
    made->handles_.push_back(take(to_native(handle.get()), false, clRetainProgram));
    is_built = is_built && ask<cl_program_binary_type>(clGetProgramBuildInfo, handle.get(),
                                                       id_of(*target), CL_PROGRAM_BINARY_TYPE) ==
                               CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  }
  if (is_built) made->status = UR_PROGRAM_BUILD_STATUS_SUCCESS;
  return made;
}

void program::load() {
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const auto& target = static_cast<const device&>(*devices[index]);
    const auto kept = spirv::kept_program::unpack(binaries[index]);
    const std::string model = target.model();
    if (index == handles_.size())
      handles_.push_back(create(static_cast<context&>(*home).id(), target.id,
                                kept.model == model ? kept.native : kept.portable));
    build_for(target, handles_[index].get(), build_options);
    // Drivers for CPUs keep their own caches, and PoCL would compile for every size of group.
    if (kept.model == model || !target.is_intel_gpu() || !spirv::is_module(kept.portable)) continue;
    const auto native = native_binary_of(handles_[index].get(), target.id);
    if (!native.empty()) binaries[index] = spirv::kept_program{kept.portable, model, native}.pack();
  }
}

ur_native_handle_t program::native() {
  require_built();
  return to_native(handles_.front().get());
}

ref<adapter::kernel> program::make_kernel(const char* name) {
  std::vector<owned<cl_kernel>> kernels;
  kernels.reserve(handles_.size());
  for (const auto& handle : handles_)
    kernels.emplace_back(FALX_CL_MAKE(clCreateKernel, handle.get(), name));
  return make<kernel>(*this, name, std::move(kernels));
}

std::vector<std::string> program::kernel_names() {
  const std::string list =
      ask_text(clGetProgramInfo, handles_.front().get(), CL_PROGRAM_KERNEL_NAMES);
  const std::vector<std::string_view> names = split(list, ';');
  return {names.begin(), names.end()};
}

ref<adapter::kernel> program::adopt_kernel(ur_native_handle_t native, bool given) {
  const owned<cl_kernel> handle = take(native, given, clRetainKernel);
  std::vector<owned<cl_kernel>> kernels(devices.size());
  for (auto& each : kernels) each = take(native, false, clRetainKernel);
  ref<adapter::kernel> made = make<kernel>(
      *this, ask_text(clGetKernelInfo, handle.get(), CL_KERNEL_FUNCTION_NAME), std::move(kernels));
  made->arguments.may_be_preset = true;
  return made;
}

} // namespace falx::adapter::opencl
