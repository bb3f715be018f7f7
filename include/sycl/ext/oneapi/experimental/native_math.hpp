// sycl_ext_oneapi_native_math.
#pragma once

#include <sycl/builtins/native_math.hpp>

namespace sycl::ext::oneapi::experimental::native {

inline float exp2(float x) { return sycl::native::exp2(x); }
inline half exp2(half x) { return sycl::native::exp2(static_cast<float>(x)); }

/// Near 0 the formula would cancel.
inline float tanh(float x) {
  return sycl::fabs(x) < 0.0625F
             ? x - x * x * x / 3
             : 1 - sycl::native::divide(2, sycl::native::exp(2 * (x > 16 ? 16 : x)) + 1);
}
inline half tanh(half x) { return tanh(static_cast<float>(x)); }

FALX_LANEWISE(exp2)
FALX_LANEWISE(tanh)

} // namespace sycl::ext::oneapi::experimental::native
