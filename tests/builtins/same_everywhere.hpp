// Checks a computation on the host and in a kernel.
#pragma once

#include "harness/every_device.hpp"

#include <cmath>

/// The scalars and the lanes of the arguments, in order.
template <class... Parts> auto values(const Parts&... parts) {
  std::array<double, (std::max<std::size_t>(sycl::detail::lane_count<Parts>, 1) + ...)> all{};
  double* next = all.data();
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (sycl::detail::lane_count<Part> == 0)
      *next++ = part;
    else
      for (std::size_t i = 0; i < part.size(); ++i) *next++ = part[i];
  };
  (append(parts), ...);
  return all;
}

/// `compute` is given 1, read from memory so that the device does the work and not the compiler.
template <class Compute>
void expect_on(sycl::queue& queue, const std::vector<double>& wanted, Compute compute) {
  const auto expect = [&](const auto& got, const char* where) {
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t i = 0; i < got.size(); ++i)
      EXPECT_TRUE(std::isnan(wanted[i])
                      ? std::isnan(got[i])
                      : got[i] == wanted[i] && std::signbit(got[i]) == std::signbit(wanted[i]))
          << "value " << i << " is " << got[i] << " " << where << ", not " << wanted[i];
  };
  expect(compute(1), "on the host");
  auto* cell = sycl::malloc_shared<decltype(compute(1))>(1, queue);
  (*cell)[0] = 1;
  queue.single_task([=] { *cell = compute(static_cast<int>((*cell)[0])); }).wait_and_throw();
  expect(*cell, "in the kernel");
  sycl::free(cell, queue);
}

#define expect_everywhere(...) expect_on(queue, __VA_ARGS__)
