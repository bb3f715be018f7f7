// Specialization constants: values that the host picks for each launch and that the JIT compiles
// into the kernel.
#pragma once

#include <sycl/detail/kernel_entry.hpp>

#include <type_traits>
#include <utility>

namespace sycl {

/// Stands for a constant by its address. Its bytes are the default value.
template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Arguments>
  explicit constexpr specialization_id(Arguments&&... arguments)
      : default_value_(make(std::forward<Arguments>(arguments)...)) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id(specialization_id&&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  specialization_id& operator=(specialization_id&&) = delete;

private:
  template <class... Arguments> static constexpr T make(Arguments&&... arguments) {
    if constexpr (std::is_constructible_v<T, Arguments...>)
      return T(std::forward<Arguments>(arguments)...);
    else
      return T{std::forward<Arguments>(arguments)...};
  }

  T default_value_;
};

class kernel_handler;

namespace detail {

template <auto& Id>
using specialization_type = typename std::remove_reference_t<decltype(Id)>::value_type;

/// The constant whose bytes lie at `bytes`, which may be less aligned than its type.
template <auto& Id> specialization_type<Id> specialization_at(const void* bytes) {
  using value = specialization_type<Id>;
  alignas(value) unsigned char copy[sizeof(value)];
  __builtin_memcpy(copy, bytes, sizeof(value));
  return *reinterpret_cast<const value*>(copy);
}

constexpr kernel_handler make_kernel_handler();

} // namespace detail

class kernel_handler {
public:
  template <auto& Id> detail::specialization_type<Id> get_specialization_constant() const {
    using value = detail::specialization_type<Id>;
    const void* const bytes = __falx_specialization_value(&Id, sizeof(value));
    if constexpr (alignof(value) > 128)
      return detail::specialization_at<Id>(bytes);
    else
      return *static_cast<const value*>(bytes);
  }

private:
  constexpr explicit kernel_handler(int) {}
  friend constexpr kernel_handler detail::make_kernel_handler();
};

constexpr kernel_handler detail::make_kernel_handler() { return kernel_handler{0}; }

} // namespace sycl
