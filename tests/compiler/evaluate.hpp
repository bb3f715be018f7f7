#pragma once

#include "harness/every_device.hpp"

#include <memory>

namespace falx::test {

/// What `function` returns in a kernel.
template <class Function> auto evaluate(sycl::queue& queue, Function function) {
  using result = decltype(function());
  const auto release = [&](result* at) { sycl::free(at, queue); };
  const std::unique_ptr<result, decltype(release)> kept{sycl::malloc_shared<result>(1, queue),
                                                        release};
  queue.single_task([function, at = kept.get()] { *at = function(); });
  queue.wait_and_throw();
  return *kept;
}

} // namespace falx::test
