// The functions of C's <math.h> that take numbers apart, or that follow from those of a target.
#include "devicelib/common/real.hpp"

namespace falx::devicelib {
namespace {

constexpr int int_min = limits<int>::min();
constexpr int int_max = limits<int>::max();

template <class T> T split_exponent(T x, int* exponent) {
  *exponent = x == 0 || !isfinite(x) ? 0 : exponent_of(x) + 1;
  return scale(x, -*exponent);
}

template <class T> T split_whole(T x, T* whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? T{0} : x - *whole, x);
}

/// The special values are those of the host's C library, whose macros the program has seen.
template <class T> int integer_exponent(T x) {
  return x == 0 || isnan(x) ? int_min : isinf(x) ? int_max : exponent_of(x);
}

template <class T> T real_exponent(T x) {
  return x == 0 ? -infinity<T> : isfinite(x) ? static_cast<T>(exponent_of(x)) : fabs(x);
}

template <class T> T neighbour(T x, T towards) {
  if (isnan(x) || isnan(towards)) return x + towards;
  if (x == towards) return towards;
  if (x == 0) return copysign(limits<T>::denorm_min(), towards);
  return from_bits<T>((x < towards) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

/// Long division, for the seven bits of the quotient that SYCL asks for. Every step is exact.
template <class T> T divide(T x, T y, int* quotient) {
  *quotient = 0;
  if (!isfinite(x) || isnan(y) || y == 0) return limits<T>::quiet_NaN();
  const T divisor = fabs(y);
  T rest = fmod(fabs(x), divisor * 128);
  int low_bits = 0;
  for (int bit = 64; bit != 0; bit /= 2) {
    if (rest < divisor * bit) continue;
    rest -= divisor * bit;
    low_bits += bit;
  }
  if (rest > divisor - rest || (rest == divisor - rest && low_bits % 2 != 0)) {
    rest -= divisor;
    ++low_bits;
  }
  *quotient = (x < 0) == (y < 0) ? low_bits % 128 : -(low_bits % 128);
  return copysign(T{1}, x) * rest;
}

template <class T> T log_gamma(T x, int* sign) {
  const T whole = trunc(x);
  const bool negative_lobe = x < 0 && x != whole && trunc(whole / 2) == whole / 2;
  *sign = negative_lobe || (x == 0 && copysign(T{1}, x) < 0) ? -1 : 1;
  return lgamma(x);
}

template <class T> T whole_power(T x, int n) {
  T result = 1;
  for (unsigned left = n < 0 ? -static_cast<unsigned>(n) : n; left != 0; left /= 2, x *= x)
    if (left % 2 != 0) result *= x;
  return n < 0 ? 1 / result : result;
}

int clamp_to_int(long n) { return n < int_min ? int_min : n > int_max ? int_max : n; }

} // namespace

#define FALX_DEFINE_REAL(T, f)                                                                     \
  T fdim##f(T x, T y) { return x <= y ? 0 : x - y; }                                               \
  T frexp##f(T x, int* exponent) { return split_exponent(x, exponent); }                           \
  int ilogb##f(T x) { return integer_exponent(x); }                                                \
  T ldexp##f(T x, int n) { return scale(x, n); }                                                   \
  T lgamma##f##_r(T x, int* sign) { return log_gamma(x, sign); }                                   \
  long lrint##f(T x) { return static_cast<long>(__builtin_rint##f(x)); }                           \
  long long llrint##f(T x) { return lrint##f(x); }                                                 \
  long lround##f(T x) { return static_cast<long>(__builtin_round##f(x)); }                         \
  long long llround##f(T x) { return lround##f(x); }                                               \
  T logb##f(T x) { return real_exponent(x); }                                                      \
  T modf##f(T x, T* whole) { return split_whole(x, whole); }                                       \
  T nan##f(const char*) { return limits<T>::quiet_NaN(); }                                         \
  T nextafter##f(T x, T towards) { return neighbour(x, towards); }                                 \
  T __falx_powi##f(T x, int n) { return whole_power(x, n); }                                       \
  T remquo##f(T x, T y, int* quotient) { return divide(x, y, quotient); }                          \
  T scalbln##f(T x, long n) { return scale(x, clamp_to_int(n)); }                                  \
  T scalbn##f(T x, int n) { return scale(x, n); }                                                  \
  void sincos##f(T x, T* sine, T* cosine) {                                                        \
    *sine = sin(x);                                                                                \
    *cosine = cos(x);                                                                              \
  }

extern "C" {
FALX_DEFINE_REAL(float, f)
FALX_DEFINE_REAL(double, )
}

} // namespace falx::devicelib
