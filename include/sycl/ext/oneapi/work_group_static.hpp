// A variable in local memory, declared as any other: in a kernel, or outside all functions.
#pragma once

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// The plugin knows this name, and gives each work-group its own copy of such a variable.
template <class T> class work_group_static final {
  static_assert(std::is_trivially_destructible_v<T> && std::is_trivially_default_constructible_v<T>,
                "a work_group_static is never constructed or destroyed");

public:
  work_group_static() = default;
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;

  operator T&() noexcept { return value_; }
  T* operator&() noexcept { return __builtin_addressof(value_); }

  template <class U = T, class = std::enable_if_t<!std::is_array_v<U>>>
  work_group_static& operator=(const T& value) noexcept {
    value_ = value;
    return *this;
  }

private:
  T value_;
};

} // namespace sycl::ext::oneapi::experimental
