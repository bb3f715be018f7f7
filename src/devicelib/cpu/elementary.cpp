// The commonest elementary functions, for CPUs with fused multiply-add. They are scalar and
// inlined, so the vectoriser widens them with the kernel, and a result is the same in any lane or
// in none. Each polynomial is the Chebyshev approximation of the function that its comment names,
// with the highest power first.

extern "C" {
// The C library's own, for arguments that are rare.
[[gnu::const]] float __falx_math_library_logf(float);
[[gnu::const]] float __falx_math_library_log2f(float);
[[gnu::const]] float __falx_math_library_powf(float, float);
[[gnu::const]] float __falx_math_library_sinf(float);
[[gnu::const]] float __falx_math_library_cosf(float);
[[gnu::const]] double __falx_math_library_log(double);
[[gnu::const]] double __falx_math_library_pow(double, double);
[[gnu::const]] double __falx_math_library_sin(double);
[[gnu::const]] double __falx_math_library_cos(double);
}

namespace {

template <class Real> struct format;

template <> struct format<float> {
  using word = unsigned;
  static constexpr int fraction_bits = 23;
  static constexpr word bias = 127;
  /// Adding it rounds to an integer, which the low bits then hold.
  static constexpr float rounder = 0x1.8p23F;
  static constexpr float ln2[] = {0x1.62e43p-1F, -0x1.05c61p-29F};
  static constexpr float pi[] = {0x1.921fb6p+1F, -0x1.777a5cp-24F, -0x1.ee59dap-49F};
  /// Beyond this, three parts of pi are too few, or the nearest multiple is missed by too much.
  static constexpr float largest_angle = 0x1p15F;
  /// (e^r - 1 - r) / r^2, for |r| up to ln(2) / 2.
  static constexpr float exp_tail[] = {0x1.6d117cp-10F, 0x1.120be2p-7F, 0x1.555518p-5F,
                                       0x1.5554dcp-3F, 0x1p-1F};
  /// (sin(r) / r - 1) / r^2, in r^2, for |r| up to pi / 2.
  static constexpr float sin_tail[] = {-0x1.9d87c4p-26F, 0x1.719524p-19F, -0x1.a018fep-13F,
                                       0x1.11111p-7F, -0x1.555556p-3F};
};

template <> struct format<double> {
  using word = unsigned long;
  static constexpr int fraction_bits = 52;
  static constexpr word bias = 1023;
  static constexpr double rounder = 0x1.8p52;
  static constexpr double ln2[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr double pi[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                                  -0x1.f1976b7ed8fbcp-109};
  static constexpr double largest_angle = 0x1p23;
  static constexpr double exp_tail[] = {
      0x1.af390ba7e6f47p-26, 0x1.2891d4ffbb0f9p-22, 0x1.71de0d85293b8p-19, 0x1.a019b8ca26fcfp-16,
      0x1.a01a01a7cebcdp-13, 0x1.6c16c1789d1d7p-10, 0x1.11111111109a6p-7,  0x1.5555555553d37p-5,
      0x1.5555555555556p-3,  0x1.0000000000001p-1};
  static constexpr double sin_tail[] = {
      0x1.89a3f16388edcp-49, -0x1.ae513415aadccp-41, 0x1.6124014cbe2fcp-33, -0x1.ae6455a1a9e7ep-26,
      0x1.71de3a54562a8p-19, -0x1.a01a01a018aa6p-13, 0x1.1111111111107p-7,  -0x1.5555555555555p-3};
};

constexpr double log2_e = 1.4426950408889634;
constexpr double root_half = 0.7071067811865476;

template <class Real> using word = format<Real>::word;
template <class Real> word<Real> bits(Real x) { return __builtin_bit_cast(word<Real>, x); }
template <class Real> Real from_bits(word<Real> x) { return __builtin_bit_cast(Real, x); }
template <class Real> Real fma(Real x, Real y, Real z) {
  return __builtin_elementwise_fma(x, y, z);
}

template <class Real, unsigned Count> Real polynomial(Real x, const Real (&terms)[Count]) {
  Real sum = terms[0];
#pragma unroll
  for (unsigned next = 1; next < Count; ++next) sum = fma(sum, x, terms[next]);
  return sum;
}

/// Leaves a NaN as it is.
template <class Real> Real clamp(Real x, Real least, Real most) {
  x = least > x ? least : x;
  return most < x ? most : x;
}

/// `x` times two to the power that `rounded` holds. Two steps reach subnormals and infinity.
template <class Real> Real scale(Real x, Real rounded) {
  using real = format<Real>;
  // A product that underflows takes a hundred cycles or more, and one of zero does not.
  if (rounded < real::rounder - (real::bias + real::fraction_bits)) x = 0;
  const word<Real> both = bits(rounded) - bits(real::rounder) + 2 * real::bias;
  const word<Real> first = both >> 1;
  return x * from_bits<Real>(first << real::fraction_bits) *
         from_bits<Real>((both - first) << real::fraction_bits);
}

template <class Real> Real exponential(Real x) {
  using real = format<Real>;
  const Real rounded = fma(x, Real(log2_e), real::rounder);
  const Real n = rounded - real::rounder;
  const Real r = fma(n, -real::ln2[1], fma(n, -real::ln2[0], x));
  return scale(fma(fma(polynomial(r, real::exp_tail), r, Real(1)), r, Real(1)), rounded);
}

template <class Real> bool is_positive_normal(Real x) {
  constexpr word<Real> unit = word<Real>(1) << format<Real>::fraction_bits;
  return __builtin_expect(bits(x) - unit < 2 * format<Real>::bias * unit, true);
}

/// x = 2^exponent * (1 + rest), where 1 + rest lies between the square roots of 1/2 and 2.
template <class Real> struct split {
  explicit split(Real x) {
    using real = format<Real>;
    const word<Real> biased =
        (bits(x) + (bits(Real(1)) - bits(Real(root_half)))) >> real::fraction_bits;
    exponent = from_bits<Real>(bits(real::rounder) + biased) - (real::rounder + real::bias);
    rest = from_bits<Real>(bits(x) - ((biased - real::bias) << real::fraction_bits)) - 1;
  }

  Real exponent;
  Real rest;
};

float log_of_one_plus(float r) {
  // (ln(1 + r) - r) / r^2
  constexpr float tail[] = {0x1.67ed28p-4F, -0x1.21fd54p-3F, 0x1.2fd102p-3F, -0x1.53bb74p-3F,
                            0x1.99071p-3F,  -0x1.000302p-2F, 0x1.555638p-2F, -0x1.fffffep-2F};
  return fma(polynomial(r, tail), r * r, r);
}

double log_of_one_plus(double r) {
  // (2 atanh(s) / s - 2) / s^2, in s^2. As 2s = r - rs, the logarithm is r + s (s^2 tail - r).
  constexpr double tail[] = {0x1.2b584aae78a57p-3, 0x1.39fe606542ddep-3, 0x1.7462b4ab2ef6bp-3,
                             0x1.c71c62e5800a1p-3, 0x1.2492492df148dp-2, 0x1.99999999952e2p-2,
                             0x1.5555555555558p-1};
  const double s = r / (2 + r);
  return fma(s, fma(s * s, polynomial(s * s, tail), -r), r);
}

template <class Real> Real logarithm(Real x) {
  const split parts(x);
  return fma(parts.exponent, format<Real>::ln2[0], log_of_one_plus(parts.rest));
}

template <class Real> bool is_small_angle(Real x) {
  return __builtin_expect(__builtin_elementwise_abs(x) < format<Real>::largest_angle, true);
}

/// sin(x - n pi), with its sign flipped by the top bit of `flip`.
template <class Real> Real reduced_sine(Real x, Real n, word<Real> flip) {
  using real = format<Real>;
  const Real r = fma(n, -real::pi[2], fma(n, -real::pi[1], fma(n, -real::pi[0], x)));
  return from_bits<Real>(bits(fma(polynomial(r * r, real::sin_tail) * (r * r), r, r)) ^ flip);
}

template <class Real> Real sine(Real x) {
  const Real size = __builtin_elementwise_abs(x);
  const Real rounded = fma(size, 1 / format<Real>::pi[0], format<Real>::rounder);
  return reduced_sine(size, rounded - format<Real>::rounder,
                      bits(rounded) << (8 * sizeof x - 1) ^ bits(x) ^ bits(size));
}

template <class Real> Real cosine(Real x) {
  const Real size = __builtin_elementwise_abs(x);
  const Real rounded = fma(size, 1 / format<Real>::pi[0], Real(0.5)) + format<Real>::rounder;
  const Real result = reduced_sine(size, rounded - format<Real>::rounder - Real(0.5),
                                   bits(rounded) << (8 * sizeof x - 1));
  // Programs count on cos(0) being 1, and on no cosine being more.
  return size < Real(sizeof x == 4 ? 0x1p-12 : 0x1p-27) ? 1 : clamp<Real>(result, -1, 1);
}

} // namespace

extern "C" {

float __falx_math_expf(float x) { return exponential(clamp(x, -105.0F, 89.0F)); }
double __falx_math_exp(double x) { return exponential(clamp(x, -746.0, 710.0)); }

float __falx_math_exp2f(float x) {
  // (2^r - 1) / r, for |r| up to 1/2.
  constexpr float tail[] = {0x1.44138ap-13F, 0x1.5f089p-10F, 0x1.3b2a54p-7F,
                            0x1.c6af6cp-5F,  0x1.ebfbep-3F,  0x1.62e43p-1F};
  x = clamp(x, -152.0F, 129.0F);
  const float rounded = x + format<float>::rounder;
  const float r = x - (rounded - format<float>::rounder);
  return scale(fma(polynomial(r, tail), r, 1.0F), rounded);
}

float __falx_math_logf(float x) {
  return is_positive_normal(x) ? logarithm(x) : __falx_math_library_logf(x);
}
double __falx_math_log(double x) {
  return is_positive_normal(x) ? logarithm(x) : __falx_math_library_log(x);
}

float __falx_math_log2f(float x) {
  if (!is_positive_normal(x)) return __falx_math_library_log2f(x);
  const split parts(x);
  return fma(log_of_one_plus(parts.rest), float(log2_e), parts.exponent);
}

// It works in double, so a power that a float can hold comes out exact.
float __falx_math_powf(float x, float y) {
  if (!is_positive_normal(x) || !__builtin_isfinite(y)) return __falx_math_library_powf(x, y);
  // log2(1 + r) / r
  constexpr double log_tail[] = {
      -0x1.596fe2a9db841p-4, 0x1.3a4580190616fp-3, -0x1.41fffb6c69d7ep-3, 0x1.4645e572fdb4ap-3,
      -0x1.6eb269907ce93p-3, 0x1.a608e4d43a0c4p-3, -0x1.ec8cbb28c2a1ap-3, 0x1.2777694c3568dp-2,
      -0x1.715438ed50135p-2, 0x1.ec709b5b33f1cp-2, -0x1.71547678f1ff8p-1, 0x1.715476530458cp+0};
  // (2^r - 1) / r, for |r| up to 1/2.
  constexpr double exp_tail[] = {0x1.4413896d0f1d1p-13, 0x1.5f089016280d7p-10,
                                 0x1.3b2a5304529c7p-7,  0x1.c6af6cdbbdd09p-5,
                                 0x1.ebfbe00e63ba0p-3,  0x1.62e4302fc626ep-1};
  const split parts(x);
  const double rest = parts.rest;
  const double power =
      clamp(y * fma<double>(polynomial(rest, log_tail), rest, parts.exponent), -200.0, 200.0);
  const double rounded = power + format<double>::rounder;
  const double r = power - (rounded - format<double>::rounder);
  return float(from_bits<double>(bits(fma(polynomial(r, exp_tail), r, 1.0)) +
                                 (bits(rounded) << format<double>::fraction_bits)));
}

// The library's vector code would leave a negative base to one call a lane.
double __falx_math_pow(double x, double y) {
  const double size = __falx_math_library_pow(__builtin_fabs(x), y);
  if (__builtin_trunc(y) != y) return x < 0 && __builtin_isfinite(x) ? -__builtin_nan("") : size;
  return __builtin_trunc(y / 2) == y / 2 ? size : __builtin_copysign(size, x);
}

float __falx_math_sinf(float x) {
  return is_small_angle(x) ? clamp(sine(x), -1.0F, 1.0F) : __falx_math_library_sinf(x);
}
double __falx_math_sin(double x) {
  return is_small_angle(x) ? clamp(sine(x), -1.0, 1.0) : __falx_math_library_sin(x);
}
float __falx_math_cosf(float x) {
  return is_small_angle(x) ? cosine(x) : __falx_math_library_cosf(x);
}
double __falx_math_cos(double x) {
  return is_small_angle(x) ? cosine(x) : __falx_math_library_cos(x);
}

} // extern "C"
