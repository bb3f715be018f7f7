// Maths that C's library lacks. Kernels reach the rest under its C names (sinf, pow and so on) or
// as LLVM intrinsics. Like those in builtins.hpp, these exist only in kernels.
#pragma once

extern "C" {

[[gnu::const]] float __falx_rsqrt_f32(float) noexcept;
[[gnu::const]] double __falx_rsqrt_f64(double) noexcept;

// sycl::native: as fast as the device can, with the accuracy that this leaves.
[[gnu::const]] float __falx_native_sin(float) noexcept;
[[gnu::const]] float __falx_native_cos(float) noexcept;
[[gnu::const]] float __falx_native_exp2(float) noexcept;
[[gnu::const]] float __falx_native_log2(float) noexcept;
[[gnu::const]] float __falx_native_sqrt(float) noexcept;
[[gnu::const]] float __falx_native_rsqrt(float) noexcept;
[[gnu::const]] float __falx_native_divide(float, float) noexcept;

} // extern "C"
