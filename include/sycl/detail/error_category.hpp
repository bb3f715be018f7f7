// SYCL's error category. The library has one for libstdc++, and a program on libc++ its own.
#pragma once

#include <sycl/detail/export.hpp>

#include <string>
#include <system_error>

namespace sycl::detail {

class FALX_HOLDS_STD error_category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    constexpr const char* in_order_of_errc[] = {"success",
                                                "runtime error",
                                                "kernel error",
                                                "accessor error",
                                                "invalid nd_range",
                                                "event error",
                                                "invalid kernel argument",
                                                "a kernel failed to build",
                                                "invalid use of the SYCL API",
                                                "memory allocation failed",
                                                "platform error",
                                                "profiling error",
                                                "the device lacks the feature",
                                                "the device cannot run the kernel",
                                                "objects of different back ends were mixed"};
    if (static_cast<unsigned>(value) < std::size(in_order_of_errc)) return in_order_of_errc[value];
    return "SYCL error " + std::to_string(value);
  }
};

} // namespace sycl::detail
