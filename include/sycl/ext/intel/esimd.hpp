// The core of sycl_ext_intel_esimd: vectors that one work-item computes with, and their loads and
// stores. They are plain arrays here, so they work on every device.
#pragma once

#include <sycl/ext/intel/esimd/simd.hpp>
#include <sycl/sycl.hpp>

#define ESIMD_INLINE inline
#define SYCL_ESIMD_KERNEL
#define SYCL_ESIMD_FUNCTION

namespace sycl::ext::intel::esimd {

template <class T, int N, class Flags = element_aligned_tag>
simd<T, N> block_load(const T* from, Flags = {}) {
  return simd<T, N>(from);
}

template <class T, int N, class Flags = element_aligned_tag>
void block_store(T* to, const simd<T, N>& values, Flags = {}) {
  values.copy_to(to);
}

/// An element whose mask is zero is not read, and is zero.
template <class T, int N, class Offset>
simd<T, N> gather(const T* base, const simd<Offset, N>& byte_offsets,
                  const simd_mask<N>& mask = 1) {
  const auto* const bytes = reinterpret_cast<const char*>(base);
  return simd<T, N>::of(
      [&](int i) { return mask[i] ? *reinterpret_cast<const T*>(bytes + byte_offsets[i]) : T(0); });
}

template <class T, int N, class Offset>
void scatter(T* base, const simd<Offset, N>& byte_offsets, const simd<T, N>& values,
             const simd_mask<N>& mask = 1) {
  for (int i = 0; i < N; ++i)
    if (mask[i]) *reinterpret_cast<T*>(reinterpret_cast<char*>(base) + byte_offsets[i]) = values[i];
}

template <class To, class Vector> simd<To, Vector::length> convert(const Vector& values) {
  return values;
}

template <class Result, class Vector, class Operation>
Result reduce(const Vector& values, Operation combine) {
  auto result = static_cast<Result>(values[0]);
  for (int i = 1; i < Vector::length; ++i) result = combine(result, static_cast<Result>(values[i]));
  return result;
}

template <class Result, class Vector> Result hmax(const Vector& values) {
  return esimd::reduce<Result>(values, sycl::maximum<Result>());
}

template <class Result, class Vector> Result hmin(const Vector& values) {
  return esimd::reduce<Result>(values, sycl::minimum<Result>());
}

inline void barrier() noexcept { __falx_barrier(); }

} // namespace sycl::ext::intel::esimd
