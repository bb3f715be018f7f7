// OpenCL's programs and kernels, both ways.
#include "runtime/bundles/bundle_impl.hpp"
#include "runtime/interop/opencl/library.hpp"

#include <sycl/opencl_interop.hpp>

#include <algorithm>

namespace falx::runtime::opencl {
namespace {

using sycl::bundle_state;
using program_list = std::vector<ref<held<cl_program>>>;

std::vector<cl_device_id> handles_of(const std::vector<sycl::device>& devices) {
  std::vector<cl_device_id> handles;
  handles.reserve(devices.size());
  for (const sycl::device& each : devices) handles.push_back(handle_of(*impl_of(each)));
  return handles;
}

bundle_state state_of(cl_program program, cl_device_id device) {
  const auto type = ask<cl_program_binary_type>(api().clGetProgramBuildInfo, program, device,
                                                CL_PROGRAM_BINARY_TYPE);
  return type == CL_PROGRAM_BINARY_TYPE_NONE         ? bundle_state::input
         : type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? bundle_state::executable
                                                     : bundle_state::object;
}

/// On the device for which it has come furthest.
bundle_state state_of(cl_program program, const std::vector<cl_device_id>& devices) {
  bundle_state state = bundle_state::input;
  for (cl_device_id device : devices) state = std::max(state, state_of(program, device));
  return state;
}

sycl::kernel_id adopt_kernel(cl_kernel native, context_impl& owner,
                             std::vector<sycl::device> devices) {
  auto* const source = ask<cl_program>(api().clGetKernelInfo, native, CL_KERNEL_PROGRAM);
  std::erase_if(devices, [&](const sycl::device& each) {
    return state_of(source, handle_of(*impl_of(each))) != bundle_state::executable;
  });
  if (devices.empty()) fail(errc::invalid, "the OpenCL kernel was built for none of the devices");
  ur::program program;
  ur::kernel kernel;
  FALX_UR(owner.platform(), urProgramCreateWithNativeHandle, sycl::detail::to_number(source),
          owner.handle(), nullptr, program.out());
  FALX_UR(owner.platform(), urKernelCreateWithNativeHandle, sycl::detail::to_number(native),
          owner.handle(), program.get(), nullptr, kernel.out());
  const auto made =
      make_ref<native_kernel>(owner, std::move(devices), std::move(kernel),
                              ask_text(api().clGetKernelInfo, native, CL_KERNEL_FUNCTION_NAME));
  made->parameters = ask<cl_uint>(api().clGetKernelInfo, native, CL_KERNEL_NUM_ARGS);
  made->attributes = ask_text(api().clGetKernelInfo, native, CL_KERNEL_ATTRIBUTES);
  return {from_impl, made.get()};
}

class opencl_programs final : public native_programs {
public:
  opencl_programs(context_impl& owner, program_list programs)
      : programs(std::move(programs)), owner_(&owner) {}

  ref<native_programs> joined_with(const native_programs& others) const override {
    program_list all = programs;
    for (const auto& each : static_cast<const opencl_programs&>(others).programs)
      if (std::ranges::none_of(all, [&](const auto& own) { return own->handle == each->handle; }))
        all.push_back(each);
    return new opencl_programs(*owner_, std::move(all));
  }

  ref<native_programs> advanced_to(bundle_state state,
                                   const std::vector<sycl::device>& devices) const override {
    return advance(state, devices, errc::build, false).get();
  }

  std::vector<sycl::kernel_id> new_kernels() const override { return kernels_; }

  /// With `is_new`, the kernels of those that are executable already count as new too.
  ref<opencl_programs> advance(bundle_state state, const std::vector<sycl::device>& devices,
                               errc code, bool is_new) const {
    const std::vector<cl_device_id> targets = handles_of(devices);
    const auto checked = [&](cl_int status, const char* call, cl_program program) {
      if (status != CL_SUCCESS)
        check(status, call, code,
              program ? trim(ask_text(api().clGetProgramBuildInfo, program, targets.front(),
                                      CL_PROGRAM_BUILD_LOG))
                      : "");
    };
    const auto result = make_ref<opencl_programs>(*owner_, program_list());
    std::vector<cl_program> objects;
    for (const auto& each : programs) {
      cl_program program = each->handle;
      const bundle_state now = state_of(program, targets);
      if (now == bundle_state::input && state != now)
        checked(api().clCompileProgram(program, targets.size(), targets.data(), "", 0, nullptr,
                                       nullptr, nullptr, nullptr),
                "clCompileProgram", program);
      if (state == bundle_state::executable && now != state) {
        objects.push_back(program);
        continue;
      }
      result->programs.push_back(each);
      if (now == bundle_state::executable && is_new) result->add_kernels_of(program, devices);
    }
    if (objects.empty()) return result;
    cl_int status = CL_SUCCESS;
    cl_program linked =
        api().clLinkProgram(handle_of(*owner_), targets.size(), targets.data(), "", objects.size(),
                            objects.data(), nullptr, nullptr, &status);
    if (linked) result->programs.push_back(make_ref<held<cl_program>>(linked));
    checked(status, "clLinkProgram", linked);
    result->add_kernels_of(linked, devices);
    return result;
  }

  program_list programs;

private:
  void add_kernels_of(cl_program program, const std::vector<sycl::device>& devices) {
    const std::string names = ask_text(api().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    for (const std::string_view name : split(names, ';')) {
      if (name.empty()) continue;
      cl_int status = CL_SUCCESS;
      cl_kernel made = api().clCreateKernel(program, std::string(name).c_str(), &status);
      check(status, "clCreateKernel");
      kernels_.push_back(adopt_kernel(held<cl_kernel>(made).handle, *owner_, devices));
    }
  }

  const ref<context_impl> owner_;
  std::vector<sycl::kernel_id> kernels_;
};

void expect_devices(const context_impl& owner, const std::vector<sycl::device>& devices) {
  expect(sycl::backend::opencl, owner.platform());
  const auto is_member = [&](const sycl::device& each) { return owner.contains(*impl_of(each)); };
  if (devices.empty() || !std::ranges::all_of(devices, is_member))
    fail(errc::invalid, "a kernel bundle needs devices, and all must be in its context");
}

} // namespace
} // namespace falx::runtime::opencl

namespace sycl::detail {

using namespace ::falx::runtime;

ref<bundle_impl> adopt_opencl_programs(bundle_state state, const context& owner,
                                       list_view<device> listed, list_view<cl_program> natives,
                                       errc on_failure) {
  using namespace ::falx::runtime::opencl;
  context_impl& home = *impl_of(owner);
  const std::vector<device> devices = listed;
  expect_devices(home, devices);
  program_list programs;
  for (cl_program each : natives) {
    expect_context(ask<cl_context>(api().clGetProgramInfo, each, CL_PROGRAM_CONTEXT), home,
                   "program");
    if (::falx::runtime::opencl::state_of(each, handles_of(devices)) > state)
      fail(errc::invalid, "the OpenCL program has been built beyond the bundle's state");
    programs.push_back(share(each));
  }
  const auto ready =
      opencl_programs(home, std::move(programs)).advance(state, devices, on_failure, true);
  return make_ref<bundle_impl>(state, &home, devices, ready->new_kernels(), constant_values(),
                               ready.get());
}

executable_bundle adopt_opencl_kernels(const context& owner, list_view<device> listed,
                                       list_view<cl_kernel> natives) {
  using namespace ::falx::runtime::opencl;
  context_impl& home = *impl_of(owner);
  const std::vector<device> devices = listed;
  expect_devices(home, devices);
  std::vector<kernel_id> kernels;
  program_list sources;
  for (cl_kernel each : natives) {
    expect_context(ask<cl_context>(api().clGetKernelInfo, each, CL_KERNEL_CONTEXT), home, "kernel");
    kernels.push_back(adopt_kernel(each, home, devices));
    sources.push_back(share(ask<cl_program>(api().clGetKernelInfo, each, CL_KERNEL_PROGRAM)));
  }
  return {from_impl,
          make_ref<bundle_impl>(
              bundle_state::executable, &home, devices, std::move(kernels), constant_values(),
              opencl_programs(home, {}).joined_with(opencl_programs(home, std::move(sources))))};
}

owned_list<cl_program> opencl_natives_of(const bundle_base& object) {
  using namespace ::falx::runtime::opencl;
  const bundle_impl& bundle = *impl_of(object);
  expect(backend::opencl, bundle.context->platform());
  std::vector<cl_program> natives;
  if (bundle.natives)
    for (const auto& each : static_cast<opencl_programs&>(*bundle.natives).programs)
      natives.push_back(retained(each->handle));
  for (const kernel_id& kernel : bundle.kernels)
    for (const device& each : bundle.devices) {
      if (native_kernel::of(kernel) || !runs_on(kernel, each)) continue;
      const general_kernel code = bundle.code_of(kernel, *impl_of(each));
      natives.push_back(retained(ask<cl_program>(
          api().clGetKernelInfo, from_number<cl_kernel>(native_handle(code, *impl_of(each))),
          CL_KERNEL_PROGRAM)));
    }
  return natives;
}

} // namespace sycl::detail
