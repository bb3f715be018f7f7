#pragma once

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <cstring>

namespace falx::test {

class on_cpu : public testing::Test {
protected:
  sycl::queue queue{sycl::cpu_selector_v, sycl::property::queue::in_order{}};

  /// Zeroed memory that lasts until the test ends.
  template <class T> T* shared(std::size_t count = 1) {
    allocations_.push_back(sycl::malloc_shared<T>(count, queue));
    return static_cast<T*>(std::memset(allocations_.back(), 0, count * sizeof(T)));
  }

  void TearDown() override {
    for (void* allocation : allocations_) sycl::free(allocation, queue);
  }

private:
  std::vector<void*> allocations_;
};

} // namespace falx::test
