// ESIMD's vectors, views of their parts, and the operators of both.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sycl::ext::intel::esimd {

struct element_aligned_tag {};
struct vector_aligned_tag {};
template <std::size_t> struct overaligned_tag {};
inline constexpr element_aligned_tag element_aligned;
inline constexpr vector_aligned_tag vector_aligned;
template <std::size_t Bytes> inline constexpr overaligned_tag<Bytes> overaligned;

template <class T, int N> class simd;
template <class T, int N, int Stride> class simd_view;
template <int N> using simd_mask = simd<unsigned short, N>;

namespace detail {

/// 0 for a scalar.
template <class> inline constexpr int length_of = 0;
template <class T, int N> inline constexpr int length_of<simd<T, N>> = N;
template <class T, int N, int Stride> inline constexpr int length_of<simd_view<T, N, Stride>> = N;

/// The length of an operation's result. There is none for two scalars, or for two lengths.
template <class Left, class Right, int L = length_of<Left>, int R = length_of<Right>>
using common_length =
    std::enable_if_t<L + R != 0 && (L == R || L * R == 0), std::integral_constant<int, L ? L : R>>;

/// A scalar stands for each element.
template <class Operand> auto element(const Operand& operand, int index) {
  if constexpr (length_of<Operand> == 0)
    return operand;
  else
    return operand[index];
}

} // namespace detail

/// Every `Stride`th element of a vector, which must outlive it.
template <class T, int N, int Stride> class simd_view {
public:
  using element_type = T;
  static constexpr int length = N;

  explicit simd_view(T* first) : first_(first) {}
  simd_view(const simd_view&) = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the elements are read first
  simd_view& operator=(const simd_view& other) { return *this = other.read(); }
  simd_view& operator=(const simd<T, N>& values) {
    for (int i = 0; i < N; ++i) (*this)[i] = values[i];
    return *this;
  }

  T& operator[](int index) const { return first_[index * Stride]; }
  simd<T, N> read() const { return *this; }
  void write(const simd<T, N>& values) { *this = values; }

  template <int Size, int Step> simd_view<T, Size, Step * Stride> select(int offset = 0) const {
    static_assert((Size - 1) * Step < N, "the selection is longer than the vector");
    return simd_view<T, Size, Step * Stride>(first_ + offset * Stride);
  }

private:
  T* first_;
};

template <class T, int N> class simd {
public:
  using element_type = T;
  static constexpr int length = N;

  simd() = default;
  /// From a scalar, or from a vector or a view of the same length.
  template <class Other, class = detail::common_length<simd, Other>,
            class = decltype(static_cast<T>(detail::element(std::declval<Other>(), 0)))>
  simd(const Other& other) {
    for (int i = 0; i < N; ++i) elements_[i] = static_cast<T>(detail::element(other, i));
  }
  simd(T base, T step) {
    for (int i = 0; i < N; ++i) elements_[i] = static_cast<T>(base + i * step);
  }
  simd(const T (&&values)[N]) { copy_from(values); }
  template <class Flags = element_aligned_tag, class = std::enable_if_t<std::is_empty_v<Flags>>>
  explicit simd(const T* from, Flags = {}) {
    copy_from(from);
  }

  /// Element `i` is `value(i)`.
  template <class Value> static simd of(const Value& value) {
    simd result;
    for (int i = 0; i < N; ++i) result[i] = static_cast<T>(value(i));
    return result;
  }

  static constexpr int size() { return N; }
  T& operator[](int index) { return elements_[index]; }
  T operator[](int index) const { return elements_[index]; }
  simd read() const { return *this; }
  void write(const simd& values) { *this = values; }

  template <int Size, int Stride> simd_view<T, Size, Stride> select(int offset = 0) & {
    return simd_view<T, N, 1>(elements_).template select<Size, Stride>(offset);
  }
  template <int Size, int Stride> simd<T, Size> select(int offset = 0) const& {
    return simd<T, Size>::of([&](int i) { return elements_[offset + i * Stride]; });
  }

  template <class Flags = element_aligned_tag> void copy_from(const T* from, Flags = {}) {
    for (int i = 0; i < N; ++i) elements_[i] = from[i];
  }
  template <class Flags = element_aligned_tag> void copy_to(T* to, Flags = {}) const {
    for (int i = 0; i < N; ++i) to[i] = elements_[i];
  }

  void merge(const simd& chosen, const simd_mask<N>& mask) { merge(chosen, *this, mask); }
  void merge(const simd& chosen, const simd& otherwise, const simd_mask<N>& mask) {
    *this = of([&](int i) { return mask[i] ? chosen[i] : otherwise[i]; });
  }

private:
  T elements_[N];
};

// Elements are promoted as in C++.
#define FALX_SIMD_ARITHMETIC(op)                                                                   \
  template <class Left, class Right, int N = detail::common_length<Left, Right>::value>            \
  auto operator op(const Left& left, const Right& right) {                                         \
    const auto at = [&](int i) { return detail::element(left, i) op detail::element(right, i); };  \
    return simd<decltype(at(0)), N>::of(at);                                                       \
  }                                                                                                \
  template <class Left, class Right, int N = detail::length_of<std::decay_t<Left>>,                \
            class = std::enable_if_t<N != 0>>                                                      \
  Left&& operator op## = (Left && left, const Right& right) {                                      \
    left.write(left op right);                                                                     \
    return static_cast<Left&&>(left);                                                              \
  }
#define FALX_SIMD_TEST(op)                                                                         \
  template <class Left, class Right, int N = detail::common_length<Left, Right>::value>            \
  simd_mask<N> operator op(const Left& left, const Right& right) {                                 \
    return simd_mask<N>::of(                                                                       \
        [&](int i) { return detail::element(left, i) op detail::element(right, i); });             \
  }
#define FALX_SIMD_UNARY(op, Element)                                                               \
  template <class Vector, int N = detail::length_of<Vector>, class = std::enable_if_t<N != 0>>     \
  simd<Element, N> operator op(const Vector& values) {                                             \
    return simd<Element, N>::of([&](int i) { return op values[i]; });                              \
  }

FALX_SIMD_ARITHMETIC(+)
FALX_SIMD_ARITHMETIC(-)
FALX_SIMD_ARITHMETIC(*)
FALX_SIMD_ARITHMETIC(/)
FALX_SIMD_ARITHMETIC(%)
FALX_SIMD_ARITHMETIC(&)
FALX_SIMD_ARITHMETIC(|)
FALX_SIMD_ARITHMETIC(^)
FALX_SIMD_ARITHMETIC(<<)
FALX_SIMD_ARITHMETIC(>>)
FALX_SIMD_TEST(==)
FALX_SIMD_TEST(!=)
FALX_SIMD_TEST(<)
FALX_SIMD_TEST(<=)
FALX_SIMD_TEST(>)
FALX_SIMD_TEST(>=)
FALX_SIMD_TEST(&&)
FALX_SIMD_TEST(||)
FALX_SIMD_UNARY(-, typename Vector::element_type)
FALX_SIMD_UNARY(~, typename Vector::element_type)
FALX_SIMD_UNARY(!, unsigned short)

#undef FALX_SIMD_UNARY
#undef FALX_SIMD_TEST
#undef FALX_SIMD_ARITHMETIC

} // namespace sycl::ext::intel::esimd
