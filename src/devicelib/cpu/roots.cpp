// Square roots and division.

extern "C" {

float __falx_math_rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }
double __falx_math_rsqrt(double x) { return 1 / __builtin_sqrt(x); }
float __falx_math_native_sqrt(float x) { return __builtin_sqrtf(x); }
float __falx_math_native_rsqrt(float x) { return 1 / __builtin_sqrtf(x); }
float __falx_math_native_divide(float x, float y) { return x / y; }

float __falx_math_sinf(float) __attribute__((const));
float __falx_math_cosf(float) __attribute__((const));
float __falx_math_exp2f(float) __attribute__((const));
float __falx_math_log2f(float) __attribute__((const));
float __falx_math_native_sin(float x) { return __falx_math_sinf(x); }
float __falx_math_native_cos(float x) { return __falx_math_cosf(x); }
float __falx_math_native_exp2(float x) { return __falx_math_exp2f(x); }
float __falx_math_native_log2(float x) { return __falx_math_log2f(x); }

} // extern "C"
