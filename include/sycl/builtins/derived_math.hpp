// The maths functions that SYCL has and C's library lacks, for float and double. Their special
// values are those of OpenCL C.
#pragma once

#include <sycl/builtins/libm.hpp>

#include <limits>

namespace sycl::detail::real {

template <class T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T> inline constexpr T infinity = std::numeric_limits<T>::infinity();

template <class T> T acospi(T x) { return acos(x) / pi<T>; }
template <class T> T asinpi(T x) { return asin(x) / pi<T>; }
template <class T> T atanpi(T x) { return atan(x) / pi<T>; }
template <class T> T atan2pi(T y, T x) { return atan2(y, x) / pi<T>; }

/// x less the nearest even number, which is exact.
template <class T> T half_turns(T x) { return x - 2 * rint(x / 2); }

template <class T> T sinpi(T x) {
  const T turns = half_turns(x);
  const T size = fabs(turns);
  const T folded = size > T(0.5) ? 1 - size : size;
  return copysign(sin(pi<T> * folded), folded == 0 ? x : turns);
}

template <class T> T cospi(T x) {
  const T size = fabs(half_turns(x));
  return size < T(0.25) ? cos(pi<T> * size) : sin(pi<T> * (T(0.5) - size));
}

template <class T> T tanpi(T x) { return sinpi(x) / cospi(x); }

template <class T> T maxmag(T x, T y) {
  if (fabs(x) > fabs(y)) return x;
  return fabs(y) > fabs(x) ? y : fmax(x, y);
}

template <class T> T minmag(T x, T y) {
  if (fabs(x) < fabs(y)) return x;
  return fabs(y) < fabs(x) ? y : fmin(x, y);
}

template <class T> T pown(T x, int n) {
  constexpr int exact = 1 << std::numeric_limits<float>::digits;
  // A float holds an exponent past that only in two parts.
  const int rest = sizeof(T) == sizeof(float) && (n > exact || n < -exact) ? n % 256 : 0;
  T size = pow(fabs(x), static_cast<T>(n - rest));
  if (rest != 0) size *= pow(fabs(x), static_cast<T>(rest));
  return n % 2 != 0 ? copysign(size, x) : size;
}

template <class T> T powr(T x, T y) {
  const bool undefined = !(x >= 0) || __builtin_isnan(y) ||
                         (y == 0 && (x == 0 || x == infinity<T>)) ||
                         (x == 1 && fabs(y) == infinity<T>);
  return undefined ? not_a_number<T> : pow(fabs(x), y);
}

template <class T> T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number<T>;
  const auto degree = static_cast<T>(n);
  const T exponent = 1 / degree;
  T size = pow(fabs(x), exponent);
  // The exponent's rounding error is magnified by log(x): take it out to first order.
  if (size > 0 && size < infinity<T>)
    size += size * (fma(-exponent, degree, T(1)) * exponent * log(fabs(x)));
  return n % 2 != 0 ? copysign(size, x) : size;
}

template <class T> T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == infinity<T> ? T(0) : x - *whole, x);
}

/// `largest` is the result's greatest value below 1.
template <class T> T fract(T x, T* whole, T largest) {
  *whole = floor(x);
  if (x == 0 || fabs(x) == infinity<T>) return copysign(T(0), x);
  return x - *whole > largest ? largest : x - *whole;
}

template <class T> T lgamma_r(T x, int* sign) {
  const bool negative =
      x == 0 ? __builtin_signbit(x) : x < 0 && x != floor(x) && fabs(half_turns(floor(x))) == 1;
  *sign = negative ? -1 : 1;
  return lgamma(x);
}

/// C promises three bits of the quotient, and SYCL seven.
template <class T> T remquo(T x, T y, int* quotient) {
  const T divisor = fabs(y);
  const T reduced = fmod(fabs(x), 128 * divisor);
  const T rest = remainder(reduced, divisor);
  const int bits =
      !__builtin_isnan(rest) ? static_cast<int>(rint(reduced / divisor - rest / divisor)) % 128 : 0;
  *quotient = (x < 0) == (y < 0) ? bits : -bits;
  return __builtin_signbit(x) ? -rest : rest;
}

template <class T> T sincos(T x, T* cosine) {
  *cosine = cos(x);
  return sin(x);
}

} // namespace sycl::detail::real
