// The atomic class of SYCL 1.2.1, which atomic_ref replaces.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, addrspace AddressSpace = addrspace_global> class atomic {
  using object = detail::atomic_object<T>;
  static constexpr memory_scope scope =
      AddressSpace == addrspace_local ? memory_scope::work_group : memory_scope::device;

public:
  template <class PointerT, access::decorated Decoration>
  atomic(multi_ptr<PointerT, AddressSpace, Decoration> pointer)
      : object_(reinterpret_cast<T*>(pointer.get())) {
    static_assert(sizeof(PointerT) == sizeof(T), "the pointer's type has another size");
  }

  void store(T operand, memory_order order = memory_order::relaxed) {
    object_.store(operand, order, scope);
  }
  T load(memory_order order = memory_order::relaxed) const { return object_.load(order, scope); }

  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) {
    return object_.compare_exchange(expected, desired, detail::both_orders(success, failure),
                                    scope);
  }

#define FALX_UPDATES(X)                                                                            \
  X(exchange, detail::atomic_op::exchange)                                                         \
  X(fetch_add,                                                                                     \
    std::is_floating_point_v<T> ? detail::atomic_op::float_add : detail::atomic_op::add)           \
  X(fetch_sub, detail::atomic_op::sub)                                                             \
  X(fetch_and, detail::atomic_op::bit_and)                                                         \
  X(fetch_or, detail::atomic_op::bit_or)                                                           \
  X(fetch_xor, detail::atomic_op::bit_xor)                                                         \
  X(fetch_min, object::min_op)                                                                     \
  X(fetch_max, object::max_op)

#define FALX_MEMBER(name, op)                                                                      \
  T name(T operand, memory_order order = memory_order::relaxed) {                                  \
    static_assert(std::is_integral_v<T> || (op) != detail::atomic_op::sub, "needs an integer");    \
    return object_.template update<(op)>(operand, order, scope);                                   \
  }
  FALX_UPDATES(FALX_MEMBER)
#undef FALX_MEMBER

private:
  object object_;
};

#define FALX_FUNCTION(name, op)                                                                    \
  template <class T, addrspace Space>                                                              \
  T atomic_##name(atomic<T, Space> object, std::remove_cv_t<T> operand,                            \
                  memory_order order = memory_order::relaxed) {                                    \
    return object.name(operand, order);                                                            \
  }
FALX_UPDATES(FALX_FUNCTION)
#undef FALX_FUNCTION
#undef FALX_UPDATES

template <class T, addrspace Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, addrspace Space>
void atomic_store(atomic<T, Space> object, std::remove_cv_t<T> operand,
                  memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <class T, addrspace Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected,
                                    std::remove_cv_t<T> desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

} // namespace sycl
