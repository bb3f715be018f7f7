// Roots, the functions that glibc computes less accurately than SYCL asks, and sycl::native. The
// JIT expands rsqrtf itself, since its best form depends on the CPU.

extern "C" {

[[gnu::const]] float __falx_math_rsqrtf(float);
[[gnu::const]] float __falx_math_sinf(float);
[[gnu::const]] float __falx_math_cosf(float);
[[gnu::const]] float __falx_math_exp2f(float);
[[gnu::const]] float __falx_math_log2f(float);
[[gnu::const]] double __falx_math_exp(double);
[[gnu::const]] double __falx_math_library_cbrt(double);

double __falx_math_rsqrt(double x) { return 1 / __builtin_sqrt(x); }

// glibc's result may be 4 ULP out, and SYCL allows 2, so this adds a step of Newton's method.
double __falx_math_cbrt(double x) {
  const double root = __falx_math_library_cbrt(x);
  const double error = (root - x / (root * root)) / 3;
  return __builtin_isnan(error) ? root : root - error;
}

// libmvec's are nearly 3 and 4 ULP out, and SYCL allows 2 and 3.
float __falx_math_cbrtf(float x) { return float(__falx_math_library_cbrt(x)); }
float __falx_math_exp10f(float x) {
  constexpr double ln10 = 2.302585092994046;
  return float(__falx_math_exp(x * ln10));
}

float __falx_math_native_sqrt(float x) { return __builtin_sqrtf(x); }
float __falx_math_native_rsqrt(float x) { return __falx_math_rsqrtf(x); }
float __falx_math_native_divide(float x, float y) { return x / y; }
float __falx_math_native_sin(float x) { return __falx_math_sinf(x); }
float __falx_math_native_cos(float x) { return __falx_math_cosf(x); }
float __falx_math_native_exp2(float x) { return __falx_math_exp2f(x); }
float __falx_math_native_log2(float x) { return __falx_math_log2f(x); }

} // extern "C"
