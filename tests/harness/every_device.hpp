// Runs a SYCL test once on each device of the machine.
//
//   FALX_DEVICE_SUITE(usm);
//   TEST_P(usm, fill_writes_every_element) { queue.fill(...); }
#pragma once

#include <gtest/gtest.h>
#include <sycl/ext/falx/device_report.hpp>
#include <sycl/sycl.hpp>

#include <cstring>
#include <string>

namespace falx::test {

class on_device : public testing::TestWithParam<std::size_t> {
protected:
  sycl::device device = sycl::device::get_devices().at(GetParam());
  sycl::queue queue{device, [](const sycl::exception_list& errors) {
                      for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
                    }};

  /// Zeroed shared memory that lasts until the test ends.
  template <class T> T* shared(std::size_t count = 1) {
    allocations_.push_back(sycl::malloc_shared<T>(count, queue));
    return static_cast<T*>(std::memset(allocations_.back(), 0, count * sizeof(T)));
  }

  /// The setting with which another process sees this device alone.
  std::string only_this_device() const {
    const std::string label = sycl::ext::falx::get_label(device); // [backend:type:index]
    const std::size_t index = label.rfind(':');
    return "ONEAPI_DEVICE_SELECTOR=" + label.substr(1, label.find(':') - 1) +
           label.substr(index, label.size() - index - 1);
  }

  void TearDown() override {
    queue.wait();
    for (void* allocation : allocations_) sycl::free(allocation, queue);
  }

private:
  std::vector<void*> allocations_;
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

/// Expects a sycl::exception with the code errc::`error`, whose message holds `words`.
#define EXPECT_SYCL_ERROR(statement, error, words)                                                 \
  try {                                                                                            \
    (void)(statement);                                                                             \
    ADD_FAILURE() << #statement " threw nothing";                                                  \
  } catch (const sycl::exception& failure) {                                                       \
    EXPECT_EQ(failure.code(), sycl::errc::error) << failure.what();                                \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, failure.what());                              \
  }
