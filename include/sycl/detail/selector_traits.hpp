#pragma once

#include <sycl/detail/export.hpp>

#include <type_traits>

namespace sycl {
class device;
} // namespace sycl

namespace sycl::detail {

template <class T>
using if_selector = std::enable_if_t<std::is_invocable_r_v<int, const T&, const device&>>;

using selector_function = int(const device&);

/// Null unless the selector is a plain function, as Falx's own are.
template <class Selector> selector_function* function_of(const Selector& selector) noexcept {
  if constexpr (__is_same(__decay(Selector), selector_function*))
    return selector;
  else
    return nullptr;
}

/// Any device selector, by reference.
struct selector_ref {
  template <class Selector>
  explicit selector_ref(Selector* const& selector)
      : state(&selector), score([](const void* state, const device& candidate) -> int {
          return (**static_cast<const Selector* const*>(state))(candidate);
        }) {}

  const void* state; // a pointer to a pointer, since the selector may be a plain function
  int (*score)(const void* state, const device& candidate);
};

} // namespace sycl::detail
