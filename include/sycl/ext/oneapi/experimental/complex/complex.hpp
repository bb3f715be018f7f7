// sycl_ext_oneapi_complex. Its arithmetic is std::complex's, which kernels may use; that of half is
// done in float.
#pragma once

#include <sycl/half.hpp>

#include <complex>

#ifndef SYCL_EXT_ONEAPI_COMPLEX
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif

namespace sycl::ext::oneapi::experimental {

template <class T> class complex {
  static_assert(std::is_same_v<T, half> || std::is_same_v<T, float> || std::is_same_v<T, double>,
                "a complex holds half, float or double");
  using part = std::conditional_t<std::is_same_v<T, half>, float, T>;

public:
  using value_type = T;

  constexpr complex(T real = T(), T imag = T()) noexcept : real_(real), imag_(imag) {}
  template <class U>
  constexpr complex(const complex<U>& other) noexcept : complex(T(other.real()), T(other.imag())) {}
  template <class U>
  constexpr complex(const std::complex<U>& other) noexcept
      : complex(T(other.real()), T(other.imag())) {}
  template <class U> constexpr operator std::complex<U>() const noexcept {
    return {U(real_), U(imag_)};
  }

  constexpr T real() const noexcept { return real_; }
  constexpr T imag() const noexcept { return imag_; }
  constexpr void real(T value) noexcept { real_ = value; }
  constexpr void imag(T value) noexcept { imag_ = value; }

  /// Call it unqualified.
  friend constexpr std::complex<part> standard_form(const complex& z) noexcept {
    return {z.real_, z.imag_};
  }

#define FALX_COMPLEX_OPERATOR(op)                                                                  \
  friend complex operator op(const complex& a, const complex& b) {                                 \
    return standard_form(a) op standard_form(b);                                                   \
  }                                                                                                \
  friend complex operator op(const complex& a, T b) { return standard_form(a) op part(b); }        \
  friend complex operator op(T a, const complex& b) { return part(a) op standard_form(b); }        \
  friend complex& operator op## = (complex & a, const complex& b) { return a = a op b; }           \
  friend complex& operator op## = (complex & a, T b) { return a = a op b; }
  FALX_COMPLEX_OPERATOR(+)
  FALX_COMPLEX_OPERATOR(-)
  FALX_COMPLEX_OPERATOR(*)
  FALX_COMPLEX_OPERATOR(/)
#undef FALX_COMPLEX_OPERATOR

  friend constexpr complex operator+(const complex& z) noexcept { return z; }
  friend constexpr complex operator-(const complex& z) noexcept { return {-z.real_, -z.imag_}; }
  friend constexpr bool operator==(const complex& a, const complex& b) noexcept {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  friend constexpr bool operator!=(const complex& a, const complex& b) noexcept {
    return !(a == b);
  }

  template <class Stream>
  friend auto operator<<(Stream& stream, const complex& z) -> decltype(stream << '(') {
    return stream << '(' << z.real_ << ',' << z.imag_ << ')';
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& stream,
                                                      complex& z) {
    if (std::complex<part> read; stream >> read) z = read;
    return stream;
  }

private:
  T real_;
  T imag_;
};

#define FALX_COMPLEX_FUNCTION(Result, name)                                                        \
  template <class T> Result name(const complex<T>& z) { return std::name(standard_form(z)); }
#define FALX_COMPLEX_FUNCTIONS(Result, a, b, c, d)                                                 \
  FALX_COMPLEX_FUNCTION(Result, a)                                                                 \
  FALX_COMPLEX_FUNCTION(Result, b) FALX_COMPLEX_FUNCTION(Result, c) FALX_COMPLEX_FUNCTION(Result, d)
FALX_COMPLEX_FUNCTION(T, real)
FALX_COMPLEX_FUNCTIONS(T, imag, abs, arg, norm)
FALX_COMPLEX_FUNCTIONS(complex<T>, conj, proj, sqrt, exp)
FALX_COMPLEX_FUNCTIONS(complex<T>, log, log10, sin, cos)
FALX_COMPLEX_FUNCTIONS(complex<T>, tan, asin, acos, atan)
FALX_COMPLEX_FUNCTIONS(complex<T>, sinh, cosh, tanh, asinh)
FALX_COMPLEX_FUNCTION(complex<T>, acosh)
FALX_COMPLEX_FUNCTION(complex<T>, atanh)
#undef FALX_COMPLEX_FUNCTIONS
#undef FALX_COMPLEX_FUNCTION

template <class T> complex<T> polar(const T& size, const T& angle = T()) {
  const auto both = standard_form(complex<T>(size, angle));
  return std::polar(both.real(), both.imag());
}

template <class T> complex<T> pow(const complex<T>& base, const complex<T>& power) {
  return std::pow(standard_form(base), standard_form(power));
}
template <class T> complex<T> pow(const complex<T>& base, typename complex<T>::value_type power) {
  return experimental::pow(base, complex<T>(power));
}
template <class T> complex<T> pow(typename complex<T>::value_type base, const complex<T>& power) {
  return experimental::pow(complex<T>(base), power);
}

} // namespace sycl::ext::oneapi::experimental
