// Maths of floats that trades accuracy for speed.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {
namespace native {

#define FALX_ON_DEVICE(name)                                                                       \
  inline float name(float x) {                                                                     \
    return __falx_is_device() ? __falx_native_##name(x) : sycl::name(x);                           \
  }                                                                                                \
  FALX_LANEWISE(name)
FALX_ON_DEVICE(cos)
FALX_ON_DEVICE(exp2)
FALX_ON_DEVICE(log2)
FALX_ON_DEVICE(rsqrt)
FALX_ON_DEVICE(sin)
FALX_ON_DEVICE(sqrt)
#undef FALX_ON_DEVICE

inline float divide(float x, float y) {
  return __falx_is_device() ? __falx_native_divide(x, y) : x / y;
}
inline float recip(float x) { return divide(1, x); }
inline float exp(float x) { return exp2(x * 1.44269504F); }
inline float exp10(float x) { return exp2(x * 3.32192809F); }
inline float log(float x) { return log2(x) * 0.693147181F; }
inline float log10(float x) { return log2(x) * 0.301029996F; }
inline float powr(float x, float y) { return exp2(y * log2(x)); }
inline float tan(float x) { return divide(sin(x), cos(x)); }

FALX_LANEWISE(divide)
FALX_LANEWISE(recip)
FALX_LANEWISE(exp)
FALX_LANEWISE(exp10)
FALX_LANEWISE(log)
FALX_LANEWISE(log10)
FALX_LANEWISE(powr)
FALX_LANEWISE(tan)

} // namespace native

/// These must be within 8192 ULP. The native sine, cosine and logarithms are not, near their zeros.
namespace half_precision {

using native::divide, native::exp, native::exp10, native::exp2, native::recip, native::rsqrt,
    native::sqrt;
using sycl::cos, sycl::log, sycl::log10, sycl::log2, sycl::powr, sycl::sin, sycl::tan;

} // namespace half_precision
} // namespace sycl
