#pragma once

#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <algorithm>

namespace falx::test {

/// Its divisor is worth compiling in after four launches.
struct steady_kernel {
  static constexpr unsigned items = 1 << 20;

  void operator()(sycl::id<1> i) const {
    if (i == items - 1) *out = unsigned(i) / divisor;
  }
  unsigned expected() const { return (items - 1) / divisor; }

  unsigned* out;
  unsigned divisor;
};

/// While one lives, every variant is compiled, whatever the cache holds.
class compile_counter {
public:
  long count() const {
    return std::count_if(std::filesystem::directory_iterator(dumps_.path()), {},
                         [](const auto& file) { return file.path().extension() == ".txt"; });
  }

private:
  scratch_folder dumps_;
  scoped_variable dumping_{"FALX_DUMP", dumps_.path()};
};

/// Its context is new, and so has no compiled kernel. No launch goes to another plan.
class in_new_context : public on_device {
protected:
  in_new_context() {
    queue = sycl::queue(sycl::context(device), device, sycl::property::queue::in_order{});
  }

private:
  scoped_variable untuned_{"FALX_TUNE", "0"};
};

} // namespace falx::test

#define FALX_NEW_CONTEXT_SUITE(name)                                                               \
  class name : public falx::test::in_new_context {};                                               \
  INSTANTIATE_TEST_SUITE_P(on, name,                                                               \
                           testing::Range<std::size_t>(0, sycl::device::get_devices().size()),     \
                           falx::test::device_label)
