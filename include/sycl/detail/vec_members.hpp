// The members that vec and its swizzles share.
#pragma once

#include <sycl/detail/lane_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

constexpr bool is_vec_size(std::size_t size) {
  return (size >= 1 && size <= 4) || size == 8 || size == 16;
}

/// Whether the indexes make a swizzle of `Size` elements.
template <int Size, int... Indexes>
inline constexpr bool picks_within =
    is_vec_size(sizeof...(Indexes)) && ((Indexes >= 0 && Indexes < Size) && ...);

/// `Derived` has operator[], and pick<Indexes...>(), which makes a swizzle without checking.
template <class Derived, class T, int N>
class vec_members : public lane_operators::lanes<vec<T, N>> {
public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  constexpr std::size_t get_count() const noexcept { return size(); }
  constexpr std::size_t get_size() const noexcept { return byte_size(); }

  constexpr operator std::conditional_t<N == 1, T, unavailable<-1>>() const { return self()[0]; }
  template <class U, only_if<N == 1 && std::is_scalar_v<U> && !__is_same(U, T)> = 0,
            class = decltype(static_cast<U>(std::declval<T>()))>
  explicit constexpr operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <class ConvertT, rounding_mode RoundingMode = rounding_mode::automatic>
  vec<ConvertT, N> convert() const {
    return from_lanes<vec<ConvertT, N>>(
        [&](std::size_t i) { return convert_scalar<ConvertT, RoundingMode, T>(self()[i]); });
  }

  template <class AsT> AsT as() const { return bit_cast<AsT>(vec<T, N>(self())); }

  void store(std::size_t offset, T* to) const {
    const vec<T, N> value = self();
    for (int i = 0; i < N; ++i) to[offset * N + i] = value[i];
  }
  template <access::address_space Space, access::decorated Decorated>
  void store(std::size_t offset, multi_ptr<T, Space, Decorated> to) const {
    store(offset, to.get());
  }

// Defines a member for objects that are const and those that are not, where `condition` holds for
// M.
#define FALX_BOTH(name, condition, ...)                                                            \
  template <int M = N, only_if<(condition)> = 0> constexpr decltype(auto) name() {                 \
    return self() __VA_ARGS__;                                                                     \
  }                                                                                                \
  template <int M = N, only_if<(condition)> = 0> constexpr decltype(auto) name() const {           \
    return self() __VA_ARGS__;                                                                     \
  }

#define FALX_NAMED(xyzw, rgba, index)                                                              \
  FALX_BOTH(xyzw, M > index && M <= 4, [index]) FALX_BOTH(rgba, M == 4, [index])
  FALX_NAMED(x, r, 0)
  FALX_NAMED(y, g, 1)
  FALX_NAMED(z, b, 2)
  FALX_NAMED(w, a, 3)
#undef FALX_NAMED

  // clang-format off
#define FALX_NUMBERED(digit) FALX_BOTH(s##digit, M > 0x##digit, [0x##digit])
  FALX_NUMBERED(0) FALX_NUMBERED(1) FALX_NUMBERED(2) FALX_NUMBERED(3)
  FALX_NUMBERED(4) FALX_NUMBERED(5) FALX_NUMBERED(6) FALX_NUMBERED(7)
  FALX_NUMBERED(8) FALX_NUMBERED(9) FALX_NUMBERED(A) FALX_NUMBERED(B)
  FALX_NUMBERED(C) FALX_NUMBERED(D) FALX_NUMBERED(E) FALX_NUMBERED(F)
#undef FALX_NUMBERED

  // Three elements count as four, the last of them undefined.
#define FALX_HALF(name, first, step) \
  FALX_BOTH(name, M > 1, .template pick_every<first, step>(std::make_integer_sequence<int, (M + 1) / 2>{}))
  FALX_HALF(lo, 0, 1) FALX_HALF(hi, (M + 1) / 2, 1) FALX_HALF(even, 0, 2) FALX_HALF(odd, 1, 2)
#undef FALX_HALF

#ifdef SYCL_SIMPLE_SWIZZLES
#define FALX_SIMPLE(xyzw, rgba, ...) \
  FALX_BOTH(xyzw, M <= 4 && (picks_within<M, __VA_ARGS__>), .template pick<__VA_ARGS__>()) \
  FALX_BOTH(rgba, M == 4, .template pick<__VA_ARGS__>())
  // A macro cannot expand within itself, so each further letter has one of its own.
#define FALX_FOURTH(p, q, ...) \
  FALX_SIMPLE(p, q, __VA_ARGS__) \
  FALX_SIMPLE(p##x, q##r, __VA_ARGS__, 0) FALX_SIMPLE(p##y, q##g, __VA_ARGS__, 1) \
  FALX_SIMPLE(p##z, q##b, __VA_ARGS__, 2) FALX_SIMPLE(p##w, q##a, __VA_ARGS__, 3)
#define FALX_THIRD(p, q, ...) \
  FALX_SIMPLE(p, q, __VA_ARGS__) \
  FALX_FOURTH(p##x, q##r, __VA_ARGS__, 0) FALX_FOURTH(p##y, q##g, __VA_ARGS__, 1) \
  FALX_FOURTH(p##z, q##b, __VA_ARGS__, 2) FALX_FOURTH(p##w, q##a, __VA_ARGS__, 3)
#define FALX_SECOND(p, q, first) \
  FALX_THIRD(p##x, q##r, first, 0) FALX_THIRD(p##y, q##g, first, 1) \
  FALX_THIRD(p##z, q##b, first, 2) FALX_THIRD(p##w, q##a, first, 3)
  FALX_SECOND(x, r, 0) FALX_SECOND(y, g, 1) FALX_SECOND(z, b, 2) FALX_SECOND(w, a, 3)
#undef FALX_SECOND
#undef FALX_THIRD
#undef FALX_FOURTH
#undef FALX_SIMPLE
#endif
#undef FALX_BOTH

  template <int... Indexes, only_if<picks_within<N, Indexes...>> = 0>
  constexpr auto swizzle() { return self().template pick<Indexes...>(); }
  template <int... Indexes, only_if<picks_within<N, Indexes...>> = 0>
  constexpr auto swizzle() const { return self().template pick<Indexes...>(); }
  // clang-format on

protected:
  static vec<T, N> loaded(std::size_t offset, const T* from) {
    return from_lanes<vec<T, N>>([&](std::size_t i) { return from[offset * N + i]; });
  }

private:
  template <int First, int Step, int... I>
  constexpr auto pick_every(std::integer_sequence<int, I...>) {
    return self().template pick<(First + Step * I)...>();
  }
  template <int First, int Step, int... I>
  constexpr auto pick_every(std::integer_sequence<int, I...>) const {
    return self().template pick<(First + Step * I)...>();
  }

  constexpr Derived& self() { return static_cast<Derived&>(*this); }
  constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }
};

} // namespace sycl::detail
