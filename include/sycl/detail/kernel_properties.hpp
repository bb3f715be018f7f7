// Turns a kernel's properties into the attributes that mean the same. The plugin finds those on
// any of Falx's functions that the kernel's entry calls.
#pragma once

#include <sycl/detail/export.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/ext/oneapi/experimental/kernel_properties.hpp>

#include <utility>

namespace sycl::detail {

template <class Value> void state_property(Value) {}

#define FALX_STATE_AS(attribute, key)                                                              \
  template <class... Values>                                                                       \
  [[clang::annotate("falx.attribute:" #attribute, attribute_values(Values::value...))]]            \
  void state_property(                                                                             \
      ext::oneapi::experimental::property_value<ext::oneapi::experimental::key, Values...>) {}
FALX_STATE_AS(reqd_work_group_size, work_group_size_key)
FALX_STATE_AS(reqd_sub_group_size, sub_group_size_key)
FALX_STATE_AS(device_has, device_has_key)
#undef FALX_STATE_AS

template <class... Values>
void state_properties(ext::oneapi::experimental::properties<Values...>*) {
  (detail::state_property(Values{}), ...);
}

/// As the other kernel_entry. `Given` and `Own` are lists of properties.
template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Closure, class Given,
          class Own>
void kernel_entry(const void* closure) {
  detail::state_properties(static_cast<Given*>(nullptr));
  detail::state_properties(static_cast<Own*>(nullptr));
  (*static_cast<const Closure*>(closure))();
}

/// Stands for a kernel's name in a launch that was given properties.
template <class Name, class Properties> struct name_with_properties;

template <class Name> struct launch_name {
  using name = Name;
  using given = ext::oneapi::experimental::empty_properties_t;
};
template <class Name, class Properties> struct launch_name<name_with_properties<Name, Properties>> {
  using name = Name;
  using given = Properties;
};

template <class Kernel>
auto own_properties(int) -> std::enable_if_t<
    ext::oneapi::experimental::is_property_list_v<std::decay_t<
        decltype(std::declval<Kernel&>().get(ext::oneapi::experimental::properties_tag()))>>,
    std::decay_t<
        decltype(std::declval<Kernel&>().get(ext::oneapi::experimental::properties_tag()))>>;
template <class Kernel> ext::oneapi::experimental::empty_properties_t own_properties(...);

/// Throws errc::nd_range if a local size is more than a property allows.
FALX_API void check_group_size(const std::size_t* sizes, const std::size_t* greatest,
                               std::size_t count);

template <class Value> void check_launch(const kernel_launch&, Value) {}

template <class... Sizes>
void check_launch(const kernel_launch& launch,
                  ext::oneapi::experimental::property_value<
                      ext::oneapi::experimental::max_work_group_size_key, Sizes...>) {
  constexpr std::size_t count = sizeof...(Sizes);
  const std::size_t greatest[] = {Sizes::value...};
  std::size_t sizes[count];
  for (std::size_t d = 0; d < count; ++d) sizes[d] = launch.local_size[count - 1 - d];
  check_group_size(sizes, greatest, count);
}

template <class Size>
void check_launch(const kernel_launch& launch,
                  ext::oneapi::experimental::property_value<
                      ext::oneapi::experimental::max_linear_work_group_size_key, Size>) {
  const std::size_t size = launch.local_size[0] * launch.local_size[1] * launch.local_size[2];
  check_group_size(&size, &Size::value, 1);
}

inline void check_launch(kernel_launch& launch,
                         ext::oneapi::experimental::use_root_sync_key::value_t) {
  launch.is_cooperative = 1;
}

template <class... Values>
void check_properties(kernel_launch& launch, ext::oneapi::experimental::properties<Values...>*) {
  (detail::check_launch(launch, Values{}), ...);
}

/// Sets the launch's image. Its sizes must be set.
template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Closure>
void describe_launch(kernel_launch& launch) {
  using none = ext::oneapi::experimental::empty_properties_t;
  using name = typename launch_name<Name>::name;
  using given = typename launch_name<Name>::given;
  using own = decltype(own_properties<Kernel>(0));
  if constexpr (__is_same(given, none) && __is_same(own, none)) {
    launch.image = describe_kernel<Kind, Dimensions, name, Kernel, Closure>();
  } else {
    launch.image =
        __falx_describe_kernel(&kernel_entry<Kind, Dimensions, name, Kernel, Closure, given, own>);
    detail::check_properties(launch, static_cast<given*>(nullptr));
    detail::check_properties(launch, static_cast<own*>(nullptr));
  }
}

} // namespace sycl::detail
