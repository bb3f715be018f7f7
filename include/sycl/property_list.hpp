#pragma once

#include <sycl/exception.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl {
namespace detail {

/// Programs pass these to the runtime by number, so a new one goes at the end.
enum class property_key : int {
  no_init,
  queue_in_order,
  queue_enable_profiling,
  queue_discard_events,
  queue_priority_low,
  queue_priority_normal,
  queue_priority_high,
  queue_immediate_command_list,
  queue_no_immediate_command_list,
  buffer_use_host_ptr,
  buffer_use_mutex,
  buffer_context_bound,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
  reduction_initialize_to_identity,
  graph_no_cycle_check,
  graph_assume_buffer_outlives_graph,
  graph_updatable,
  graph_enable_profiling,
  node_depends_on,
  node_depends_on_all_leaves,
};

struct any_property {};

/// The base of a property class. Which objects take it is said by specialising is_property_of.
template <property_key Key> struct property_base : any_property {
  static constexpr property_key key = Key;
};

/// A link in a list's chain of the properties that hold a value, or whose key has no bit.
struct property_node : shared_object {
  property_key key{};
  ref<property_node> next;
};

template <class Property> struct property_value : property_node {
  explicit property_value(const Property& property) : value(property) {}
  Property value;
};

} // namespace detail

template <class Property> struct is_property : std::is_base_of<detail::any_property, Property> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject> struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

/// Each of the first 64 keys is one bit, so a list of such with no value never allocates.
class property_list {
public:
  template <class... Properties, class = std::enable_if_t<(is_property_v<Properties> && ...)>>
  property_list(Properties... properties) {
    (add(properties), ...);
  }

  template <class Property> bool has_property() const noexcept {
    if constexpr (bit(Property::key) != 0)
      return (present_ & bit(Property::key)) != 0;
    else
      return find(Property::key) != nullptr;
  }

  template <class Property> Property get_property() const {
    if (!has_property<Property>())
      detail::throw_exception(errc::invalid, "the object was not constructed with this property");
    if constexpr (std::is_empty_v<Property>)
      return Property{};
    else
      return static_cast<const detail::property_value<Property>*>(find(Property::key))->value;
  }

  friend bool holds_nothing(const property_list& list) noexcept {
    return list.present_ == 0 && !list.values_;
  }

protected:
  template <class Property> void add(const Property& property) {
    present_ |= bit(Property::key);
    if constexpr (!std::is_empty_v<Property> || bit(Property::key) == 0) {
      detail::ref<detail::property_node> node = new detail::property_value<Property>(property);
      node->key = Property::key;
      node->next = values_;
      values_ = node;
    }
  }

private:
  static constexpr std::uint64_t bit(detail::property_key key) {
    return static_cast<int>(key) < 64 ? std::uint64_t{1} << static_cast<int>(key) : 0;
  }

  const detail::property_node* find(detail::property_key key) const noexcept {
    const detail::property_node* node = values_.get();
    while (node && node->key != key) node = node->next.get();
    return node;
  }

  std::uint64_t present_ = 0;
  detail::ref<detail::property_node> values_;
};

} // namespace sycl
