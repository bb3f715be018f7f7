#pragma once

#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <cstdlib>

namespace falx::test {

/// The log is set up once, so this must come first.
inline const int logs_the_window = setenv("FALX_LOG", "runtime", 1);

/// A queue that is made under that value of FALX_FUSE.
inline sycl::queue queue_with(const char* setting, const sycl::device& device,
                              const sycl::property_list& properties = {
                                  sycl::property::queue::in_order{}}) {
  const scoped_variable fuse("FALX_FUSE", setting);
  const auto rethrow = [](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  };
  return sycl::queue(device, rethrow, properties);
}

template <class Work> std::string log_of(const Work& work) {
  testing::internal::CaptureStderr();
  work();
  return testing::internal::GetCapturedStderr();
}

} // namespace falx::test
