#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/common/program.hpp"
#include "adapters/level_zero/context.hpp"

namespace falx::adapter::level_zero {

/// A binary is SPIR-V or the driver's own. Each device has a module to itself.
class program final : public adapter::program {
public:
  using adapter::program::program;

  ur_native_handle_t native() override;
  ref<adapter::kernel> make_kernel(const char* name) override;
  std::vector<std::string> kernel_names() override;
  ref<adapter::kernel> adopt_kernel(ur_native_handle_t, bool) override {
    unsupported("adopting a kernel");
  }

private:
  void load() override;

  std::vector<owned<ze_module_handle_t>> modules_;
};

class kernel final : public adapter::kernel {
public:
  /// A module for each of the program's devices.
  kernel(program& owner, const char* kernel_name,
         std::span<const owned<ze_module_handle_t>> modules);

  ur_native_handle_t native() override { return native_of(forms_.front().handle); }
  kernel_facts facts(adapter::device& target) override { return form_for(target).facts; }

  /// Sets the arguments and appends the launch. What it adds to `held` must outlast that.
  void append(ze_command_list_handle_t list, const adapter::device& target,
              const launch_operation& operation, ze_event_handle_t done,
              std::vector<std::shared_ptr<const void>>& held);

private:
  struct form {
    owned<ze_kernel_handle_t> handle;
    kernel_facts facts;
    std::array<std::size_t, 3> offset{};
  };

  form& form_for(const adapter::device& target);
  /// Waits for the launches, during which Level Zero needs the kernel.
  void destroy() noexcept override;

  std::vector<form> forms_;
  /// A kernel holds its arguments until it is appended.
  std::mutex mutex_;
};

} // namespace falx::adapter::level_zero
