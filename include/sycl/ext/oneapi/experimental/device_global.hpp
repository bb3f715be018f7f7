// sycl_ext_oneapi_device_global: a global variable with a copy for each context and device.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

/// The plugin knows this name: kernels get a variable that begins with one as a constant.
struct device_constant_slot {
  /// A kernel sees false if the variable is initialised at run time.
  bool initialised = true;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// Hints for other implementations. They change nothing here.
struct device_image_scope_key {
  using value_t = property_value<device_image_scope_key>;
};
inline constexpr device_image_scope_key::value_t device_image_scope;

struct device_constant_key {
  using value_t = property_value<device_constant_key>;
};
inline constexpr device_constant_key::value_t device_constant;

enum class host_access_enum { read, write, read_write, none };
struct host_access_key {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
template <host_access_enum Access> inline constexpr host_access_key::value_t<Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

/// The host's object holds the initial value, and only kernels and copies may use it.
template <class T, class Properties = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device_global is never destroyed");
  static_assert(alignof(T) <= 4096, "a device_global is aligned to 4096 bytes at most");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() = default;
  // Literals are no longer constants here, so 0.5 for a float would count as narrowing.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++11-narrowing"
  template <class... Values>
  constexpr explicit device_global(Values... values) : value_{values...} {}
#pragma clang diagnostic pop
  device_global(const device_global&) = delete;
  device_global& operator=(const device_global&) = delete;

  T& get() noexcept { return here().value_; }
  const T& get() const noexcept { return here().value_; }
  operator T&() noexcept { return get(); }
  operator const T&() const noexcept { return get(); }
  device_global& operator=(const T& value) noexcept {
    get() = value;
    return *this;
  }

  template <class U = T>
  auto operator[](std::ptrdiff_t index) noexcept -> decltype(std::declval<U&>()[index]) {
    return get()[index];
  }
  template <class U = T>
  auto operator[](std::ptrdiff_t index) const noexcept
      -> decltype(std::declval<const U&>()[index]) {
    return get()[index];
  }
  T& operator->() noexcept { return get(); }
  const T& operator->() const noexcept { return get(); }

  template <access::decorated IsDecorated> auto get_multi_ptr() noexcept {
    return multi_ptr<T, access::address_space::global_space, IsDecorated>(
        __builtin_addressof(get()));
  }
  template <access::decorated IsDecorated> auto get_multi_ptr() const noexcept {
    return multi_ptr<const T, access::address_space::global_space, IsDecorated>(
        __builtin_addressof(get()));
  }

  template <class Key> static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <class Key> static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

  friend sycl::detail::global_variable variable_of(const device_global& global) {
    if constexpr (std::is_const_v<T>)
      return {nullptr, 0, __builtin_addressof(global.value_), sizeof(T)};
    else
      return {&global.slot_, sizeof global, __builtin_addressof(global.value_), sizeof(T)};
  }

private:
  device_global& here() const noexcept {
    if constexpr (std::is_const_v<T>) {
      if (!slot_.initialised) {
        __builtin_printf("a device_global of a const type needs a constant initialiser\n");
        __builtin_trap();
      }
    } else if (__falx_is_device()) {
      return **reinterpret_cast<device_global* const*>(this);
    }
    return const_cast<device_global&>(*this);
  }

  std::conditional_t<std::is_const_v<T>, sycl::detail::device_constant_slot,
                     sycl::detail::device_global_slot>
      slot_;
  T value_{};
};

} // namespace sycl::ext::oneapi::experimental
