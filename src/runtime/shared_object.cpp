#include "support/race_detector.hpp"

#include <sycl/detail/handle.hpp>

namespace sycl::detail {

shared_object::~shared_object() = default;

void shared_object::destroy() noexcept {
  // The count has ordered this after every other use, where the detector cannot see it.
  const falx::race_detector::unwatched counted;
  delete this;
}

bool shared_object::try_retain() noexcept {
  std::size_t count = __atomic_load_n(&references_, __ATOMIC_RELAXED);
  while (count != 0)
    if (__atomic_compare_exchange_n(&references_, &count, count + 1, true, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED))
      return true;
  return false;
}

} // namespace sycl::detail
