// Runs a SYCL test once on each device of the machine.
//
//   FALX_DEVICE_SUITE(usm);
//   TEST_P(usm, fill_writes_every_element) { queue.fill(...); }
#pragma once

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <string>

namespace falx::test {

class on_device : public testing::TestWithParam<std::size_t> {
protected:
  sycl::device device = sycl::device::get_devices().at(GetParam());
  sycl::queue queue{device, [](const sycl::exception_list& errors) {
                      for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
                    }};
};

inline std::string device_label(const testing::TestParamInfo<std::size_t>& info) {
  const bool cpu = sycl::device::get_devices().at(info.param).is_cpu();
  return (cpu ? "cpu" : "gpu") + std::to_string(info.param);
}

} // namespace falx::test

#define FALX_DEVICE_SUITE(name)                                                                    \
  class name : public falx::test::on_device {};                                                    \
  INSTANTIATE_TEST_SUITE_P(on, name,                                                               \
                           testing::Range<std::size_t>(0, sycl::device::get_devices().size()),     \
                           falx::test::device_label)
