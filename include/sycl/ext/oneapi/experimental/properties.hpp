// Properties that are known at compile time, and are carried by a type.
#pragma once

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

template <class Key, class... Parameters> struct property_value {
  using key_t = Key;

  template <class... None> constexpr auto operator[](int index) const {
    const std::common_type_t<typename Parameters::value_type..., None...> values[] = {
        Parameters::value...};
    return values[index];
  }
};
template <class Key, class Parameter> struct property_value<Key, Parameter> {
  using key_t = Key;
  using value_t = typename Parameter::value_type;
  static constexpr value_t value = Parameter::value;

  constexpr value_t operator[](int) const { return value; }
};

template <class Key, class... Left, class... Right>
constexpr bool operator==(property_value<Key, Left...>, property_value<Key, Right...>) {
  return std::is_same_v<property_value<Key, Left...>, property_value<Key, Right...>>;
}
template <class Key, class... Left, class... Right>
constexpr bool operator!=(property_value<Key, Left...> left, property_value<Key, Right...> right) {
  return !(left == right);
}

template <class... Values> class properties {
public:
  constexpr properties() = default;
  template <class... None, class = std::enable_if_t<sizeof...(None) < sizeof...(Values)>>
  constexpr properties(Values...) {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }
  template <class Key> static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list does not hold this property");
    return find<Key, Values...>();
  }

private:
  template <class Key, class First, class... Rest> static constexpr auto find() {
    if constexpr (std::is_same_v<Key, typename First::key_t>)
      return First{};
    else
      return find<Key, Rest...>();
  }
};

template <class... Values> properties(Values...) -> properties<Values...>;

template <class... Values> using properties_t = properties<Values...>;
using empty_properties_t = properties<>;

template <class T> struct is_property_list : std::false_type {};
template <class... Values> struct is_property_list<properties<Values...>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

} // namespace sycl::ext::oneapi::experimental
