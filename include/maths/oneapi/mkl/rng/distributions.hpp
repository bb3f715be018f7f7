// The distributions, which the host's interface and that for kernels share. Each value takes a
// fixed number of a generator's words, so work-items can make a sequence side by side.
#pragma once

#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/rng/engines.hpp>

namespace falx::maths {

/// In [0, 1).
template <class Real, class Generator> Real unit_from(Generator& source) {
  constexpr Real below_one = 1 - std::numeric_limits<Real>::epsilon() / 2;
  return sycl::fmin(Real(source.next()) * (1 / Real(Generator::modulus)), below_one);
}

template <class Real, class Generator> Real normal_from(Generator& source) {
  const Real radius = sycl::sqrt(-2 * sycl::log(1 - unit_from<Real>(source)));
  return radius * sycl::sinpi(2 * unit_from<Real>(source));
}

inline void check_parameters(bool are_right, const char* distribution, const char* rule) {
  if (!__falx_is_device() && !are_right)
    throw oneapi::mkl::invalid_argument("rng", distribution, rule);
}

/// Every method of a distribution gives the same values.
namespace distributions {

#define FALX_METHODS(name, ...)                                                                    \
  namespace name##_method {                                                                        \
    struct by_default {};                                                                          \
    __VA_ARGS__                                                                                    \
  }
#define FALX_METHOD(name)                                                                          \
  struct name {};
FALX_METHODS(uniform, FALX_METHOD(standard) FALX_METHOD(accurate))
FALX_METHODS(gaussian, FALX_METHOD(box_muller) FALX_METHOD(box_muller2) FALX_METHOD(icdf))
FALX_METHODS(lognormal, FALX_METHOD(box_muller2) FALX_METHOD(icdf))
FALX_METHODS(exponential, FALX_METHOD(icdf) FALX_METHOD(icdf_accurate))
FALX_METHODS(bernoulli, FALX_METHOD(icdf))
FALX_METHODS(poisson, FALX_METHOD(ptpe) FALX_METHOD(gaussian_icdf_based) FALX_METHOD(devroye))
#undef FALX_METHOD
#undef FALX_METHODS

template <class T, int Words = 1> struct distribution {
  using result_type = T;
  static constexpr int words = Words;
};

template <class T = std::uint32_t> struct bits : distribution<T, sizeof(T) / 4> {
  template <class Generator> T draw(Generator& source) const {
    const std::uint64_t low = source.next();
    return sizeof(T) == 8 ? low | std::uint64_t{source.next()} << 32 : low;
  }
};

template <class T = std::uint32_t> struct uniform_bits : bits<T> {
  template <class Generator> T draw(Generator& source) const {
    static_assert(Generator::modulus == 1ULL << 32, "this engine's words do not fill 32 bits");
    return bits<T>::draw(source);
  }
};

template <class T = float, class Method = uniform_method::by_default>
class uniform : public distribution<T, std::is_integral_v<T> && sizeof(T) == 8 ? 2 : 1> {
public:
  explicit uniform(T a = 0, T b = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1)
      : a_(a), b_(b) {
    check_parameters(a < b, "uniform", "a must be less than b");
  }
  T a() const { return a_; }
  T b() const { return b_; }

  template <class Generator> T draw(Generator& source) const {
    if constexpr (std::is_integral_v<T>) {
      const auto fraction = [&] {
        return (std::uint64_t{source.next()} << 32) / Generator::modulus;
      };
      const std::uint64_t high = fraction() << 32;
      return T(a_ + sycl::mul_hi(sizeof(T) == 8 ? high | fraction() : high,
                                 std::uint64_t(b_) - std::uint64_t(a_)));
    } else {
      const T value = a_ + (b_ - a_) * unit_from<T>(source);
      return value < b_ ? value : a_;
    }
  }

private:
  T a_;
  T b_;
};

template <class T = float, class Method = gaussian_method::by_default>
class gaussian : public distribution<T, 2> {
public:
  explicit gaussian(T mean = 0, T stddev = 1) : mean_(mean), stddev_(stddev) {
    check_parameters(stddev > 0, "gaussian", "stddev must be above 0");
  }
  T mean() const { return mean_; }
  T stddev() const { return stddev_; }

  template <class Generator> T draw(Generator& source) const {
    return mean_ + stddev_ * normal_from<T>(source);
  }

private:
  T mean_;
  T stddev_;
};

template <class T = float, class Method = lognormal_method::by_default>
class lognormal : public distribution<T, 2> {
public:
  explicit lognormal(T m = 0, T s = 1, T displ = 0, T scale = 1)
      : power_(m, s), displ_(displ), scale_(scale) {
    check_parameters(scale > 0, "lognormal", "scale must be above 0");
  }
  T m() const { return power_.mean(); }
  T s() const { return power_.stddev(); }
  T displ() const { return displ_; }
  T scale() const { return scale_; }

  template <class Generator> T draw(Generator& source) const {
    return displ_ + scale_ * sycl::exp(power_.draw(source));
  }

private:
  gaussian<T> power_;
  T displ_;
  T scale_;
};

template <class T = float, class Method = exponential_method::by_default>
class exponential : public distribution<T> {
public:
  explicit exponential(T a = 0, T beta = 1) : a_(a), beta_(beta) {
    check_parameters(beta > 0, "exponential", "beta must be above 0");
  }
  T a() const { return a_; }
  T beta() const { return beta_; }

  template <class Generator> T draw(Generator& source) const {
    return a_ - beta_ * sycl::log(1 - unit_from<T>(source));
  }

private:
  T a_;
  T beta_;
};

template <class T = std::uint32_t, class Method = bernoulli_method::by_default>
class bernoulli : public distribution<T> {
public:
  explicit bernoulli(float p = 0.5F) : p_(p) {
    check_parameters(p >= 0 && p <= 1, "bernoulli", "p must be from 0 to 1");
  }
  float p() const { return p_; }

  template <class Generator> T draw(Generator& source) const {
    return unit_from<float>(source) < p_;
  }

private:
  float p_;
};

template <class T = std::int32_t, class Method = poisson_method::by_default>
class poisson : public distribution<T> {
public:
  explicit poisson(double lambda = 0.5) : lambda_(lambda) {
    check_parameters(lambda > 0, "poisson", "lambda must be above 0");
  }
  double lambda() const { return lambda_; }

  /// Takes probabilities off a uniform number, outwards from the likeliest value.
  template <class Generator> T draw(Generator& source) const {
    if (lambda_ <= 0) return 0;
    const double mode = sycl::floor(lambda_);
    double up = sycl::exp(mode * sycl::log(lambda_) - lambda_ - sycl::lgamma(mode + 1));
    double down = up;
    double left = unit_from<double>(source) - up;
    for (std::int64_t step = 1; left >= 0 && up + down > 1e-18; ++step) {
      up *= lambda_ / (mode + double(step));
      if ((left -= up) < 0) return T(mode) + step;
      down *= sycl::fmax(mode - double(step) + 1, 0.0) / lambda_;
      if ((left -= down) < 0) return T(mode) - step;
    }
    return T(mode);
  }

private:
  double lambda_;
};

} // namespace distributions
} // namespace falx::maths
