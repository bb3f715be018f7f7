// C's <complex.h> and the compiler's helpers for * and /, on which std::complex is built.
#include "devicelib/common/real.hpp"

namespace falx::devicelib {

template <class T> struct complex {
  T re;
  T im;

  bool is_infinite() const { return isinf(re) || isinf(im); }
  bool is_finite() const { return isfinite(re) && isfinite(im); }
  bool is_lost() const { return isnan(re) && isnan(im); }
  complex times(T factor) const { return {re * factor, im * factor}; }
  complex times_i() const { return {-im, re}; }
  complex over_i() const { return {im, -re}; }
  T larger_part() const { return fmax(fabs(re), fabs(im)); }

  /// Of an infinite number, a finite one in the same direction. Else itself, with NaN as zero.
  complex tamed() const {
    const auto tame = [&](T part) {
      return copysign(isinf(part) ? T{1} : is_infinite() || isnan(part) ? T{0} : part, part);
    };
    return {tame(re), tame(im)};
  }
};

namespace {

template <class T> complex<T> product(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// An infinity times anything but zero is an infinity, even with a NaN for its other part.
template <class T> complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> plain = product(a, b);
  if (!plain.is_lost() || !(a.is_infinite() || b.is_infinite())) return plain;
  return product(a.tamed(), b.tamed()).times(infinity<T>);
}

template <class T> complex<T> plain_quotient(complex<T> a, complex<T> b) {
  const complex<T> top = product(a, {b.re, -b.im});
  const T bottom = b.re * b.re + b.im * b.im;
  return {top.re / bottom, top.im / bottom};
}

template <class T> complex<T> divide(complex<T> a, complex<T> b) {
  const auto is_moderate = [](complex<T> z) {
    const T size = fabs(z.re) + fabs(z.im);
    return size > T{0x1p-16} && size < T{0x1p16};
  };
  if (is_moderate(a) && is_moderate(b)) [[likely]]
    return plain_quotient(a, b);

  // Scaling by powers of two keeps the squares in range, and is exact.
  const auto normalise = [](complex<T>& z) {
    const int exponent = z.is_finite() && z.larger_part() != 0 ? exponent_of(z.larger_part()) : 0;
    z = {scale(z.re, -exponent), scale(z.im, -exponent)};
    return exponent;
  };
  const int shift = normalise(a) - normalise(b);
  const complex<T> conjugate{b.re, -b.im};
  const complex<T> scaled = plain_quotient(a, b);
  const complex<T> plain{scale(scaled.re, shift), scale(scaled.im, shift)};
  if (!plain.is_lost()) return plain;
  if (b.re == 0 && b.im == 0) return a.times(copysign(infinity<T>, b.re));
  if (a.is_infinite() && b.is_finite()) return product(a.tamed(), conjugate).times(infinity<T>);
  if (a.is_finite() && b.is_infinite()) return product(a, conjugate.tamed()).times(0);
  return plain;
}

template <class T> complex<T> exponential(complex<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  if (z.re == -infinity<T> && !isfinite(z.im)) return {0, 0};
  // In two halves, since the modulus may overflow where the parts do not.
  const bool large = z.re > bias<T> / 2;
  const T factor = exp(large ? z.re / 2 : z.re);
  return complex<T>{cos(z.im), sin(z.im)}.times(factor).times(large ? factor : 1);
}

template <class T> complex<T> logarithm(complex<T> z) {
  const T large = z.larger_part();
  const T small = large == fabs(z.re) ? z.im : z.re;
  const T angle = atan2(z.im, z.re);
  if (large > T{0.7} && large < 2)
    return {log1p(fma(small, small, fma(large, large, T{-1}))) / 2, angle};
  if (large > limits<T>::max() / 2) return {log(hypot(z.re / 2, z.im / 2)) + log(T{2}), angle};
  return {log(hypot(z.re, z.im)), angle};
}

template <class T> complex<T> root(complex<T> z) {
  if (isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T shrink = z.larger_part() > 1 ? T{0.25} : T{16};
  const complex<T> scaled = z.times(shrink);
  const T major = sqrt((fabs(scaled.re) + hypot(scaled.re, scaled.im)) / 2) / sqrt(shrink);
  const T minor = fabs(z.im) / (2 * major);
  return z.re >= 0 ? complex<T>{major, copysign(minor, z.im)}
                   : complex<T>{minor, copysign(major, z.im)};
}

template <class T> complex<T> power(complex<T> z, complex<T> exponent) {
  if (exponent.re == 0 && exponent.im == 0) return {1, 0};
  return exponential(multiply(exponent, logarithm(z)));
}

template <class T> complex<T> hyperbolic_sine(complex<T> z) {
  return {sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im)};
}

template <class T> complex<T> hyperbolic_cosine(complex<T> z) {
  return {cosh(z.re) * cos(z.im), (z.im == 0 ? copysign(T{1}, z.re) : sinh(z.re)) * sin(z.im)};
}

template <class T> complex<T> hyperbolic_tangent(complex<T> z) {
  const T sine = sin(z.im);
  const T cosine = cos(z.im);
  if (fabs(z.re) > limits<T>::digits / 2)
    return {copysign(T{1}, z.re), 4 * sine * cosine * exp(-2 * fabs(z.re))};
  const T grown = sinh(z.re);
  const T bottom = grown * grown + cosine * cosine;
  return {grown * cosh(z.re) / bottom, sine * cosine / bottom};
}

/// So far from the origin that 1 is lost beside it, and its square may overflow.
template <class T> bool is_far(complex<T> z) { return z.larger_part() > T{0x1p53}; }

/// The size of the imaginary part of a far number's arc sine.
template <class T> T far_height(complex<T> z) { return logarithm(z).re + log(T{2}); }

// Products of square roots keep the inverse functions accurate near their branch points.
template <class T> complex<T> arc_sine(complex<T> z) {
  if (is_far(z)) return {atan2(z.re, fabs(z.im)), copysign(far_height(z), z.im)};
  const complex<T> below = root<T>({1 - z.re, -z.im});
  const complex<T> above = root<T>({1 + z.re, z.im});
  return {atan2(z.re, below.re * above.re - below.im * above.im),
          asinh(below.re * above.im - below.im * above.re)};
}

template <class T> complex<T> arc_cosine(complex<T> z) {
  if (is_far(z)) return {atan2(fabs(z.im), z.re), -copysign(far_height(z), z.im)};
  const complex<T> below = root<T>({1 - z.re, -z.im});
  const complex<T> above = root<T>({1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), asinh(above.re * below.im - above.im * below.re)};
}

template <class T> complex<T> area_cosine(complex<T> z) {
  const complex<T> angle = arc_cosine(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class T> complex<T> area_tangent(complex<T> z) {
  if (is_far(z))
    return {copysign(divide<T>({1, 0}, z).re, z.re),
            isnan(z.im) ? z.im : copysign(atan2(T{1}, T{0}), z.im)};
  const T re = fabs(z.re);
  const T distance = hypot(1 - re, z.im);
  return {copysign(log1p(4 * (re / distance) / distance) / 4, z.re),
          atan2(2 * z.im, (1 - re) * (1 + re) - z.im * z.im) / 2};
}

template <class T> complex<T> projection(complex<T> z) {
  return z.is_infinite() ? complex<T>{infinity<T>, copysign(T{0}, z.im)} : z;
}

} // namespace

// A complex<T> is passed and returned as a _Complex T is.
#define FALX_DEFINE_COMPLEX(T, f, mode)                                                            \
  complex<T> __mul##mode(T a, T b, T c, T d) { return multiply<T>({a, b}, {c, d}); }               \
  complex<T> __div##mode(T a, T b, T c, T d) { return divide<T>({a, b}, {c, d}); }                 \
  T cabs##f(complex<T> z) { return hypot(z.re, z.im); }                                            \
  T carg##f(complex<T> z) { return atan2(z.im, z.re); }                                            \
  complex<T> cproj##f(complex<T> z) { return projection(z); }                                      \
  complex<T> cexp##f(complex<T> z) { return exponential(z); }                                      \
  complex<T> clog##f(complex<T> z) { return logarithm(z); }                                        \
  complex<T> csqrt##f(complex<T> z) { return root(z); }                                            \
  complex<T> cpow##f(complex<T> z, complex<T> exponent) { return power(z, exponent); }             \
  complex<T> csinh##f(complex<T> z) { return hyperbolic_sine(z); }                                 \
  complex<T> ccosh##f(complex<T> z) { return hyperbolic_cosine(z); }                               \
  complex<T> ctanh##f(complex<T> z) { return hyperbolic_tangent(z); }                              \
  complex<T> csin##f(complex<T> z) { return hyperbolic_sine(z.times_i()).over_i(); }               \
  complex<T> ccos##f(complex<T> z) { return hyperbolic_cosine(z.times_i()); }                      \
  complex<T> ctan##f(complex<T> z) { return hyperbolic_tangent(z.times_i()).over_i(); }            \
  complex<T> casin##f(complex<T> z) { return arc_sine(z); }                                        \
  complex<T> cacos##f(complex<T> z) { return arc_cosine(z); }                                      \
  complex<T> catan##f(complex<T> z) { return area_tangent(z.times_i()).over_i(); }                 \
  complex<T> casinh##f(complex<T> z) { return arc_sine(z.times_i()).over_i(); }                    \
  complex<T> cacosh##f(complex<T> z) { return area_cosine(z); }                                    \
  complex<T> catanh##f(complex<T> z) { return area_tangent(z); }

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

extern "C" {
FALX_DEFINE_COMPLEX(float, f, sc3)
FALX_DEFINE_COMPLEX(double, , dc3)
}

} // namespace falx::devicelib
