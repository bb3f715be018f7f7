#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/common/program.hpp"
#include "adapters/opencl/context.hpp"

namespace falx::adapter::opencl {

/// A binary is SPIR-V or the driver's own. Each device has an OpenCL program to itself, since the
/// devices' binaries may differ.
class program final : public adapter::program {
public:
  using adapter::program::program;
  /// For all of the devices of the context.
  static ref<program> adopt(context& owner, owned<cl_program> handle);

  ur_native_handle_t native() override;
  ref<adapter::kernel> make_kernel(const char* name) override;
  std::vector<std::string> kernel_names() override;
  ref<adapter::kernel> adopt_kernel(ur_native_handle_t native, bool given) override;

  /// The position in `devices`.
  std::size_t index_of(const adapter::device& target) const;

private:
  void load() override;

  std::vector<owned<cl_program>> handles_;
};

class kernel final : public adapter::kernel {
public:
  /// A handle for each of the program's devices.
  kernel(program& owner, std::string kernel_name, std::vector<owned<cl_kernel>> handles);

  ur_native_handle_t native() override { return to_native(handles_.front().get()); }
  kernel_facts facts(adapter::device& target) override;

  void enqueue(cl_command_queue queue, const adapter::device& target, const launch_operation&,
               ordering);

private:
  cl_kernel handle_for(const adapter::device& target) const;

  context& context_;
  const std::vector<owned<cl_kernel>> handles_;
  /// For each device, the local memory that is left for the arguments.
  std::vector<std::size_t> rooms_to_pad_;
  /// An OpenCL kernel holds its arguments until it is enqueued.
  std::mutex mutex_;
};

} // namespace falx::adapter::opencl
