// Local memory that a kernel declares for itself, with no accessor. Each call in the source has an
// object of its own.
#pragma once

#include <sycl/group.hpp>

#include <new>

namespace sycl {
namespace detail {

/// Lets placement new make an array as it does any other object.
template <class T> struct group_variable {
  static_assert(std::is_trivially_destructible_v<T>,
                "an object in local memory must be trivially destructible");
  T value;
};

} // namespace detail

namespace ext::oneapi {

template <class T, int Dimensions>
local_ptr<T> group_local_memory_for_overwrite(group<Dimensions> g) {
  auto* const variable = detail::local_objects<detail::group_variable<T>>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (variable) detail::group_variable<T>;
    __falx_barrier();
  }
  return __builtin_addressof(variable->value);
}

template <class T, int Dimensions, class... Arguments>
local_ptr<T> group_local_memory(group<Dimensions> g, Arguments&&... arguments) {
  using variable_type = detail::group_variable<T>;
  auto* const variable = detail::local_objects<variable_type>();
  if constexpr (sizeof...(Arguments) == 0 && std::is_array_v<T>) {
    using element = std::remove_all_extents_t<T>;
    auto* const elements = reinterpret_cast<element*>(variable);
    for (std::size_t i = g.get_local_linear_id(); i < sizeof(T) / sizeof(element);
         i += g.get_local_linear_range())
      ::new (elements + i) element();
  } else if (g.leader()) {
    if constexpr (std::is_array_v<T>)
      ::new (variable) variable_type{{static_cast<Arguments&&>(arguments)...}};
    else if constexpr (std::is_constructible_v<T, Arguments...>)
      ::new (variable) variable_type{T(static_cast<Arguments&&>(arguments)...)};
    else
      ::new (variable) variable_type{T{static_cast<Arguments&&>(arguments)...}};
  }
  __falx_barrier();
  return __builtin_addressof(variable->value);
}

} // namespace ext::oneapi
} // namespace sycl
