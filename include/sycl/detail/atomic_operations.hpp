// Atomic operations on any type of 2, 4 or 8 bytes, in kernels and on the host.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/memory_model.hpp>

#include <type_traits>

namespace sycl::detail {

/// The built-ins for one width.
template <std::size_t Bytes> struct atomic_word;

#define FALX_ATOMIC_WORD(bits)                                                                     \
  template <> struct atomic_word<bits / 8> {                                                       \
    using type = std::uint##bits##_t;                                                              \
    static type load(const void* at, int order, int scope) noexcept {                              \
      return __falx_atomic_load_##bits(at, order, scope);                                          \
    }                                                                                              \
    static void store(void* at, type value, int order, int scope) noexcept {                       \
      __falx_atomic_store_##bits(at, value, order, scope);                                         \
    }                                                                                              \
    static type update(void* at, atomic_op op, type value, int order, int scope) noexcept {        \
      return __falx_atomic_update_##bits(at, op, value, order, scope);                             \
    }                                                                                              \
    static type compare_exchange(void* at, type expected, type desired, int order,                 \
                                 int scope) noexcept {                                             \
      return __falx_atomic_compare_exchange_##bits(at, expected, desired, order, scope);           \
    }                                                                                              \
  };

FALX_ATOMIC_WORD(32)
FALX_ATOMIC_WORD(64)

#undef FALX_ATOMIC_WORD

/// Half of an aligned word, whose other half is left as it is.
template <> struct atomic_word<2> {
  using type = std::uint16_t;

  static type load(const void* at, int order, int scope) noexcept {
    return __falx_atomic_load_32(word_of(at), order, scope) >> shift_of(at);
  }

  static type compare_exchange(void* at, type expected, type desired, int order,
                               int scope) noexcept {
    const unsigned shift = shift_of(at);
    // Even a failure has the order that was asked for.
    std::uint32_t seen = __falx_atomic_load_32(word_of(at), int(memory_order::relaxed), scope);
    for (;;) {
      const std::uint32_t rest = seen & ~(0xffffU << shift);
      const std::uint32_t wanted = rest | std::uint32_t{expected} << shift;
      seen = __falx_atomic_compare_exchange_32(
          word_of(at), wanted, rest | std::uint32_t{desired} << shift, order, scope);
      if (seen == wanted || type(seen >> shift) != expected) return seen >> shift;
    }
  }

private:
  static unsigned shift_of(const void* at) noexcept {
    return 8 * (reinterpret_cast<std::uintptr_t>(at) & 2);
  }
  static void* word_of(const void* at) noexcept {
    return const_cast<char*>(static_cast<const char*>(at)) - shift_of(at) / 8;
  }
};

/// The weakest order that is as strong as both.
constexpr memory_order both_orders(memory_order a, memory_order b) noexcept {
  if (a == memory_order::release && b == memory_order::acquire) return memory_order::acq_rel;
  return a < b ? b : a;
}

/// On the host every operation is sequentially consistent.
template <class T> class atomic_object {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8,
                "atomic types have 16, 32 or 64 bits");
  using word = atomic_word<sizeof(T)>;
  using bits = typename word::type;

public:
  explicit atomic_object(T* at) noexcept : at_(at) {}

  T load(memory_order order, memory_scope scope) const noexcept {
    if (__falx_is_device()) return value_of(word::load(at_, int(order), int(scope)));
    return value_of(__atomic_load_n(host_word(), __ATOMIC_SEQ_CST));
  }

  void store(T value, memory_order order, memory_scope scope) const noexcept {
    if constexpr (sizeof(T) == 2)
      update<atomic_op::exchange>(value, order, scope);
    else if (__falx_is_device())
      word::store(at_, bits_of(value), int(order), int(scope));
    else
      __atomic_store_n(host_word(), bits_of(value), __ATOMIC_SEQ_CST);
  }

  bool compare_exchange(T& expected, T desired, memory_order order,
                        memory_scope scope) const noexcept {
    const bits wanted = bits_of(expected);
    const bits found =
        __falx_is_device()
            ? word::compare_exchange(at_, wanted, bits_of(desired), int(order), int(scope))
            : __sync_val_compare_and_swap(host_word(), wanted, bits_of(desired));
    if (found != wanted) expected = value_of(found);
    return found == wanted;
  }

  /// Gives the old value.
  template <atomic_op Op>
  T update(T operand, memory_order order, memory_scope scope) const noexcept {
    if constexpr (sizeof(T) != 2)
      if (__falx_is_device())
        return value_of(word::update(at_, Op, bits_of(operand), int(order), int(scope)));
    T old = load(memory_order::relaxed, scope);
    while (!compare_exchange(old, apply<Op>(old, operand), order, scope)) {
    }
    return old;
  }

  /// What `Op` leaves in memory. Integers wrap.
  template <atomic_op Op> static T apply(T old, T operand) noexcept {
    if constexpr (Op == atomic_op::exchange)
      return operand;
    else if constexpr (Op == atomic_op::add)
      return value_of(bits_of(old) + bits_of(operand));
    else if constexpr (Op == atomic_op::sub)
      return value_of(bits_of(old) - bits_of(operand));
    else if constexpr (Op == atomic_op::float_add)
      return old + operand;
    else if constexpr (Op == atomic_op::bit_and)
      return old & operand;
    else if constexpr (Op == atomic_op::bit_or)
      return old | operand;
    else if constexpr (Op == atomic_op::bit_xor)
      return old ^ operand;
    else if constexpr (Op == min_op)
      return operand < old ? operand : old;
    else
      return old < operand ? operand : old;
  }

  static constexpr atomic_op min_op = std::is_floating_point_v<T> ? atomic_op::float_min
                                      : std::is_signed_v<T>       ? atomic_op::signed_min
                                                                  : atomic_op::unsigned_min;
  static constexpr atomic_op max_op = std::is_floating_point_v<T> ? atomic_op::float_max
                                      : std::is_signed_v<T>       ? atomic_op::signed_max
                                                                  : atomic_op::unsigned_max;

private:
  static bits bits_of(T value) noexcept { return __builtin_bit_cast(bits, value); }
  static T value_of(bits value) noexcept { return __builtin_bit_cast(T, value); }
  bits* host_word() const noexcept { return reinterpret_cast<bits*>(at_); }

  T* at_;
};

} // namespace sycl::detail
