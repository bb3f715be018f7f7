// The common functions, and those that integers share with them.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {

template <class T, detail::if_numbers<T> = 0> constexpr T abs(T x) {
  if constexpr (detail::is_real<T>)
    return sycl::fabs(x);
  else
    return static_cast<T>(x > 0 ? detail::bits_of(x) : 0 - detail::bits_of(x));
}
FALX_LANEWISE(abs)

template <class T, class U, detail::if_numbers<T, U> = 0> constexpr T max(T x, U y) {
  return x < y ? y : x;
}
FALX_LANEWISE(max)

template <class T, class U, detail::if_numbers<T, U> = 0> constexpr T min(T x, U y) {
  return y < x ? y : x;
}
FALX_LANEWISE(min)

template <class T, class U, class V, detail::if_numbers<T, U, V> = 0>
constexpr T clamp(T x, U least, V most) {
  if constexpr (detail::is_real<T>)
    return sycl::fmin(sycl::fmax(x, least), most);
  else
    return sycl::min(sycl::max(x, least), most);
}
FALX_LANEWISE(clamp)

template <class T, detail::if_reals<T> = 0> constexpr T degrees(T radians) {
  return radians * static_cast<detail::working_t<T>>(180 / detail::real::pi<double>);
}
FALX_LANEWISE(degrees)

template <class T, detail::if_reals<T> = 0> constexpr T radians(T degrees) {
  return degrees * static_cast<detail::working_t<T>>(detail::real::pi<double> / 180);
}
FALX_LANEWISE(radians)

template <class T, class U, class V, detail::if_reals<T, U, V> = 0>
constexpr T mix(T x, U y, V share) {
  const detail::working_t<T> from = x;
  return from + (y - from) * share;
}
FALX_LANEWISE(mix)

template <class T, class U, detail::if_reals<T, U> = 0> constexpr T step(T edge, U x) {
  return x < edge ? 0 : 1;
}
FALX_LANEWISE(step)

/// `step<float4>(edge, x)` names the type of the last argument, not of the first.
template <class Lanes>
detail::plain_t<Lanes> step(detail::element_t<Lanes> edge, const detail::given<Lanes>& x) {
  return sycl::step(edge, x);
}

template <class T, class U, class V, detail::if_reals<T, U, V> = 0>
T smoothstep(T low, U high, V x) {
  // Each step rounds to T, as the specification's formula does.
  const T t = sycl::clamp(T(T(x - low) / T(high - low)), T(0), T(1));
  return T(t * t) * T(T(3) - T(2) * t);
}
FALX_LANEWISE(smoothstep)

template <class Lanes>
detail::plain_t<Lanes> smoothstep(detail::element_t<Lanes> low, detail::element_t<Lanes> high,
                                  const detail::given<Lanes>& x) {
  return sycl::smoothstep(low, high, x);
}

template <class T, detail::if_reals<T> = 0> constexpr T sign(T x) {
  if (x == 0) return x;
  return (x > 0) - (x < 0);
}
FALX_LANEWISE(sign)

} // namespace sycl
