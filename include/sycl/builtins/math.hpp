// The maths functions. Those of a half are worked out in float and rounded.
#pragma once

#include <sycl/builtins/derived_math.hpp>
#include <sycl/builtins/lanewise.hpp>

namespace sycl {

#define FALX_UNARY_FOR(T, name)                                                                    \
  FALX_REAL_OVERLOAD(T, name, (T x), detail::real::name(detail::working_t<T>(x)))
#define FALX_UNARY(name) FALX_FOR_REALS(FALX_UNARY_FOR, name) FALX_LANEWISE(name)
FALX_LIBM_UNARY(FALX_UNARY)
FALX_UNARY(acospi)
FALX_UNARY(asinpi)
FALX_UNARY(atanpi)
FALX_UNARY(cospi)
FALX_UNARY(rsqrt)
FALX_UNARY(sinpi)
FALX_UNARY(tanpi)
#undef FALX_UNARY
#undef FALX_UNARY_FOR

#define FALX_BINARY_FOR(T, name)                                                                   \
  FALX_REAL_OVERLOAD(T, name, (T x, T y),                                                          \
                     detail::real::name(detail::working_t<T>(x), detail::working_t<T>(y)))
#define FALX_BINARY(name) FALX_FOR_REALS(FALX_BINARY_FOR, name) FALX_LANEWISE(name)
FALX_LIBM_BINARY(FALX_BINARY)
FALX_BINARY(atan2pi)
FALX_BINARY(maxmag)
FALX_BINARY(minmag)
FALX_BINARY(powr)
#undef FALX_BINARY
#undef FALX_BINARY_FOR

#define FALX_WITH_INT_FOR(T, name)                                                                 \
  FALX_REAL_OVERLOAD(T, name, (T x, int n), detail::real::name(detail::working_t<T>(x), n))
#define FALX_WITH_INT(name) FALX_FOR_REALS(FALX_WITH_INT_FOR, name) FALX_LANEWISE_WITH(name, int)
FALX_WITH_INT(ldexp)
FALX_WITH_INT(pown)
FALX_WITH_INT(rootn)
#undef FALX_WITH_INT
#undef FALX_WITH_INT_FOR

namespace detail::real {

/// Float is too narrow to round a fused half only once, and a device may have no double.
inline half fma(half a, half b, half c) {
  const auto own = [](half value) { return __builtin_bit_cast(_Float16, value); };
  return __builtin_bit_cast(half, __builtin_elementwise_fma(own(a), own(b), own(c)));
}

template <class T> T nextafter(T x, T y) {
  if (!(x < y || x >= y)) return x + y;
  return x == y ? y : neighbour(x, y > x);
}

} // namespace detail::real

#define FALX_OTHERS_FOR(T, ...)                                                                    \
  FALX_REAL_OVERLOAD(T, fma, (T a, T b, T c), detail::real::fma(a, b, c))                          \
  FALX_REAL_OVERLOAD(T, mad, (T a, T b, T c), a* b + c)                                            \
  FALX_REAL_OVERLOAD(T, nextafter, (T x, T y), detail::real::nextafter(x, y))                      \
  FALX_REAL_OVERLOAD(int, ilogb, (T x), detail::real::ilogb(detail::working_t<T>(x)))
FALX_FOR_REALS(FALX_OTHERS_FOR, )
#undef FALX_OTHERS_FOR
FALX_LANEWISE(fma)
FALX_LANEWISE(mad)
FALX_LANEWISE(nextafter)
FALX_LANEWISE(ilogb)

template <class Code, detail::only_if<std::is_unsigned_v<Code> && sizeof(Code) >= 2> = 0>
auto nan(Code code) {
  using T = std::conditional_t<sizeof(Code) == 2, half,
                               std::conditional_t<sizeof(Code) == 4, float, double>>;
  const auto quiet = detail::bits_of(std::numeric_limits<T>::quiet_NaN());
  return bit_cast<T>(static_cast<Code>(quiet | (code & (std::numeric_limits<Code>::max() >> 1))));
}
// For codes that only convert to these types.
FALX_REAL_OVERLOAD(half, nan, (std::uint16_t code), nan<std::uint16_t, 0>(code))
FALX_REAL_OVERLOAD(float, nan, (std::uint32_t code), nan<std::uint32_t, 0>(code))
FALX_REAL_OVERLOAD(double, nan, (std::uint64_t code), nan<std::uint64_t, 0>(code))
FALX_LANEWISE(nan)

// Functions with a second result, which goes through a pointer or a multi_ptr. `Second` is the type
// that it is worked out in.
#define FALX_SECOND_RESULT(T, name, Second, parameters, ...)                                       \
  template <class Pointer, class = decltype(*std::declval<Pointer>())> T name parameters {         \
    using working = detail::working_t<T>;                                                          \
    Second second{};                                                                               \
    const T first = detail::real::name(working(x), __VA_ARGS__);                                   \
    *to = second;                                                                                  \
    return first;                                                                                  \
  }
#define FALX_SECOND_RESULTS_FOR(T, ...)                                                            \
  FALX_SECOND_RESULT(T, fract, working, (T x, Pointer to), &second,                                \
                     working(detail::neighbour(T(1), false)))                                      \
  FALX_SECOND_RESULT(T, frexp, int, (T x, Pointer to), &second)                                    \
  FALX_SECOND_RESULT(T, lgamma_r, int, (T x, Pointer to), &second)                                 \
  FALX_SECOND_RESULT(T, modf, working, (T x, Pointer to), &second)                                 \
  FALX_SECOND_RESULT(T, remquo, int, (T x, T y, Pointer to), working(y), &second)                  \
  FALX_SECOND_RESULT(T, sincos, working, (T x, Pointer to), &second)
FALX_FOR_REALS(FALX_SECOND_RESULTS_FOR, )
#undef FALX_SECOND_RESULTS_FOR
#undef FALX_SECOND_RESULT

// The arguments are copied first, since `to` may point to one of them.
#define FALX_LANEWISE_SECOND(name)                                                                 \
  template <class X, class Pointer, detail::if_reals<detail::element_t<X>> = 0>                    \
  detail::plain_t<X> name(const X& lanes, Pointer to) {                                            \
    const detail::plain_t<X> x = lanes;                                                            \
    return detail::lanewise<detail::plain_t<X>>(                                                   \
        [&](std::size_t i) { return sycl::name(x[i], &(*to)[i]); });                               \
  }
FALX_LANEWISE_SECOND(fract)
FALX_LANEWISE_SECOND(frexp)
FALX_LANEWISE_SECOND(lgamma_r)
FALX_LANEWISE_SECOND(modf)
FALX_LANEWISE_SECOND(sincos)
#undef FALX_LANEWISE_SECOND

template <class X, class Y, class Pointer, detail::if_reals<detail::element_t<X>> = 0,
          detail::only_if<detail::all_same<detail::plain_t<X>, detail::plain_t<Y>>> = 0>
detail::plain_t<X> remquo(const X& x, const Y& y, Pointer to) {
  return detail::lanewise<detail::plain_t<X>>(
      [&](std::size_t i) { return sycl::remquo(x[i], y[i], &(*to)[i]); });
}

} // namespace sycl
