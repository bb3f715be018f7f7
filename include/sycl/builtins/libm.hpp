// C's maths functions as overloads for float and double, without <cmath>. In kernels the compiler
// binds them to the device library.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/math_builtins.hpp>

// clang-format off
#define FALX_LIBM_UNARY(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) \
  X(exp) X(exp10) X(exp2) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) \
  X(logb) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define FALX_LIBM_BINARY(X) \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(remainder)
// clang-format on

namespace sycl::detail::real {

#define FALX_OVERLOADS(name)                                                                       \
  template <class... Rest> auto name(float x, Rest... rest) {                                      \
    return __builtin_##name##f(x, rest...);                                                        \
  }                                                                                                \
  template <class... Rest> auto name(double x, Rest... rest) {                                     \
    return __builtin_##name(x, rest...);                                                           \
  }
FALX_LIBM_UNARY(FALX_OVERLOADS)
FALX_LIBM_BINARY(FALX_OVERLOADS)
FALX_OVERLOADS(fma)
FALX_OVERLOADS(frexp)
FALX_OVERLOADS(ilogb)
FALX_OVERLOADS(ldexp)
#undef FALX_OVERLOADS

inline float rsqrt(float x) {
  return __falx_is_device() ? __falx_rsqrt_f32(x) : 1 / __builtin_sqrtf(x);
}
inline double rsqrt(double x) {
  return __falx_is_device() ? __falx_rsqrt_f64(x) : 1 / __builtin_sqrt(x);
}

} // namespace sycl::detail::real
