#pragma once

#include "adapters/cuda_hip/driver.hpp"

#include <mutex>

namespace falx::adapter::cuda_hip {

/// The kernel of driver::stamp_assembly(), built when it is first needed. Thread-safe. Its device's
/// context must be current.
class stamp_kernel {
public:
  stamp_kernel() = default;
  ~stamp_kernel() {
    if (module_) driver::destroy(module_);
  }

  /// `dependent` must be the same at every call.
  function_handle function(bool dependent) {
    std::call_once(built_, [&] {
      const std::string text = driver::stamp_assembly(dependent);
      module_ =
          driver::load(*driver::assemble(std::vector<std::uint8_t>(text.begin(), text.end())));
      function_ = driver::find_function(module_, "falx_stamp");
    });
    return function_;
  }

private:
  std::once_flag built_;
  module_handle module_ = nullptr;
  function_handle function_ = nullptr;
};

} // namespace falx::adapter::cuda_hip
