#pragma once

#include "adapters/common/program.hpp"
#include "adapters/cuda_hip/device.hpp"

namespace falx::adapter::cuda_hip {

/// A module for each device. Building replaces assembly text with the machine code made from it.
class program final : public adapter::program {
public:
  using adapter::program::program;
  program(adapter::context& owner, adapter::device* target, module_handle adopted, bool owned);
  ~program() override;

  ref<adapter::kernel> make_kernel(const char* name) override;
  ref<adapter::kernel> adopt_kernel(ur_native_handle_t native, bool owned) override;
  std::vector<std::string> kernel_names() override;
  std::span<std::byte> global_variable(adapter::device& target, const char* name) override;
  void* function_address(adapter::device& target, const char* name) override;
  /// The module of the first device.
  ur_native_handle_t native() override;

  /// Null if there is no such kernel.
  function_handle find_function(adapter::device& target, const char* name) const;

private:
  void load() override;

  std::vector<module_handle> modules_;
  const bool owns_modules_ = true;
};

} // namespace falx::adapter::cuda_hip
