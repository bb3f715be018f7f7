#pragma once

#include <sycl/detail/export.hpp>

#include <type_traits>

namespace sycl {
class device;
} // namespace sycl

namespace sycl::detail {

template <class T>
using if_selector = std::enable_if_t<std::is_invocable_r_v<int, const T&, const device&>>;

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
