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

private:
  void load() override;

  std::vector<owned<cl_program>> handles_;
};

class kernel final : public adapter::kernel {
public:
  /// A handle for each of the program's devices.
  kernel(program& owner, std::string kernel_name, std::vector<owned<cl_kernel>> handles);

  ur_native_handle_t native() override { return to_native(forms_.front().handle.get()); }
  kernel_facts facts(adapter::device& target) override;

  void enqueue(cl_command_queue queue, const adapter::device& target, const launch_operation&,
               ordering);

private:
  /// The kernel on one device.
  struct form {
    owned<cl_kernel> handle;
    /// The local memory that is left for the arguments.
    std::size_t room_to_pad;
    /// The largest group whose private memory the device can hold.
    std::size_t most_items;
  };

  const form& form_for(const adapter::device& target) const;

  context& context_;
  std::vector<form> forms_;
  /// An OpenCL kernel holds its arguments until it is enqueued.
  std::mutex mutex_;
};

} // namespace falx::adapter::opencl
