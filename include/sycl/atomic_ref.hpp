// Atomic operations on an ordinary object, and fences.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/atomic_operations.hpp>
#include <sycl/functional.hpp>

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  if (order == memory_order::relaxed) return;
  if (__falx_is_device())
    __falx_fence(int(order), int(scope));
  else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

template <memory_order ReadModifyWriteOrder> struct memory_order_traits {
  static constexpr memory_order read_order = ReadModifyWriteOrder;
  static constexpr memory_order write_order = ReadModifyWriteOrder;
};
template <> struct memory_order_traits<memory_order::acq_rel> {
  static constexpr memory_order read_order = memory_order::acquire;
  static constexpr memory_order write_order = memory_order::release;
};

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static constexpr bool is_integer = std::is_integral_v<T>;
  static constexpr bool is_float = std::is_floating_point_v<T> || detail::is_narrow_float<T>;
  static constexpr bool is_pointer = std::is_pointer_v<T>;

  static_assert(
      (is_integer || is_float || is_pointer) && sizeof(T) >= 2 && sizeof(T) <= 8,
      "atomic_ref takes a pointer, or an integer or floating-point type of 16, 32 or 64 bits");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");

  using object = detail::atomic_object<T>;
  using op = detail::atomic_op;

public:
  using value_type = T;
  using difference_type = std::conditional_t<is_pointer, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = memory_order_traits<DefaultOrder>::read_order;
  static constexpr memory_order default_write_order =
      memory_order_traits<DefaultOrder>::write_order;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& referenced) noexcept : object_(&referenced) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order,
         memory_scope scope = DefaultScope) const noexcept {
    return object_.load(order, scope);
  }
  operator T() const noexcept { return load(); }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    object_.store(operand, order, scope);
  }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }

  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    return object_.template update<op::exchange>(operand, order, scope);
  }

#define FALX_COMPARE_EXCHANGE(name)                                                                \
  bool name(T& expected, T desired, memory_order success, memory_order failure,                    \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return name(expected, desired, detail::both_orders(success, failure), scope);                  \
  }                                                                                                \
  bool name(T& expected, T desired, memory_order order = DefaultOrder,                             \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return object_.compare_exchange(expected, desired, order, scope);                              \
  }

  FALX_COMPARE_EXCHANGE(compare_exchange_weak)
  FALX_COMPARE_EXCHANGE(compare_exchange_strong)

#undef FALX_COMPARE_EXCHANGE

  T fetch_add(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return object_.template update<add_op>(addend(operand), order, scope);
  }
  T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return fetch_add(negated(operand), order, scope);
  }
  T operator+=(difference_type operand) const noexcept {
    return object::template apply<add_op>(fetch_add(operand), addend(operand));
  }
  T operator-=(difference_type operand) const noexcept { return *this += negated(operand); }

#define FALX_ONLY_IF(condition) template <bool Has = condition, detail::only_if<Has> = 0>

#define FALX_FETCH(name, operation, condition)                                                     \
  FALX_ONLY_IF(condition)                                                                          \
  T name(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope)          \
      const noexcept {                                                                             \
    return object_.template update<operation>(operand, order, scope);                              \
  }

  FALX_FETCH(fetch_and, op::bit_and, is_integer)
  FALX_FETCH(fetch_or, op::bit_or, is_integer)
  FALX_FETCH(fetch_xor, op::bit_xor, is_integer)
  FALX_FETCH(fetch_min, object::min_op, !is_pointer)
  FALX_FETCH(fetch_max, object::max_op, !is_pointer)

  FALX_ONLY_IF(is_integer) T operator&=(T bits) const noexcept { return fetch_and(bits) & bits; }
  FALX_ONLY_IF(is_integer) T operator|=(T bits) const noexcept { return fetch_or(bits) | bits; }
  FALX_ONLY_IF(is_integer) T operator^=(T bits) const noexcept { return fetch_xor(bits) ^ bits; }

  FALX_ONLY_IF(!is_float) T operator++(int) const noexcept { return fetch_add(1); }
  FALX_ONLY_IF(!is_float) T operator--(int) const noexcept { return fetch_sub(1); }
  FALX_ONLY_IF(!is_float) T operator++() const noexcept { return *this += 1; }
  FALX_ONLY_IF(!is_float) T operator--() const noexcept { return *this -= 1; }

#undef FALX_FETCH
#undef FALX_ONLY_IF

private:
  static constexpr op add_op = is_float ? op::float_add : op::add;

  /// For a pointer, a distance in bytes that poses as a pointer.
  static T addend(difference_type operand) noexcept {
    if constexpr (is_pointer)
      return reinterpret_cast<T>(operand * sizeof(std::remove_pointer_t<T>));
    else
      return operand;
  }

  /// Integers wrap.
  static difference_type negated(difference_type operand) noexcept {
    if constexpr (is_float)
      return -operand;
    else
      return static_cast<difference_type>(-static_cast<std::uint64_t>(operand));
  }

  object object_;
};

} // namespace sycl
