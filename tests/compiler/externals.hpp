// What the tests' kernels call in another file.
#pragma once

#include <sycl/kernel_handler.hpp>

namespace falx::test {

inline constexpr sycl::specialization_id<int> shared_factor{3};

struct counter {
  SYCL_EXTERNAL explicit counter(int start);
  SYCL_EXTERNAL int next();
  int value;
};

template <class T> struct cube {
  T face() const { return side * side; }
  SYCL_EXTERNAL T volume() const;
  T side;
};
extern template struct cube<int>;

template <class T> SYCL_EXTERNAL T doubled(T value);
SYCL_EXTERNAL int scaled(int value, sycl::kernel_handler constants);
/// Defined only where __SYCL_DEVICE_ONLY__ is.
SYCL_EXTERNAL int device_only(int value);

} // namespace falx::test
