// For NVIDIA's pass: the built-ins that are no single intrinsic. The plugin declares the others.
#pragma once

#include <sycl/detail/builtins.hpp>

#ifdef __FALX_NVIDIA_PASS__

inline void __syncthreads() noexcept { __falx_barrier(); }

inline int __nvvm_bitcast_f2i(float x) noexcept { return __builtin_bit_cast(int, x); }
inline float __nvvm_bitcast_i2f(int x) noexcept { return __builtin_bit_cast(float, x); }
inline long long __nvvm_bitcast_d2ll(double x) noexcept { return __builtin_bit_cast(long long, x); }
inline double __nvvm_bitcast_ll2d(long long x) noexcept { return __builtin_bit_cast(double, x); }

inline void __nvvm_bar_sync(int barrier) noexcept {
  asm volatile("bar.sync %0;" ::"r"(barrier) : "memory");
}

inline float __nvvm_ex2_approx_f(float x) noexcept {
  asm("ex2.approx.f32 %0, %0;" : "+f"(x));
  return x;
}
inline float __nvvm_ex2_approx_ftz_f(float x) noexcept {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

#define FALX_LDG(suffix, T)                                                                        \
  inline T __nvvm_ldg_##suffix(const T* at) noexcept { return *at; }
FALX_LDG(c, char)
FALX_LDG(s, short)
FALX_LDG(i, int)
FALX_LDG(l, long)
FALX_LDG(ll, long long)
FALX_LDG(uc, unsigned char)
FALX_LDG(us, unsigned short)
FALX_LDG(ui, unsigned)
FALX_LDG(ul, unsigned long)
FALX_LDG(ull, unsigned long long)
FALX_LDG(f, float)
FALX_LDG(d, double)
#undef FALX_LDG

#endif
