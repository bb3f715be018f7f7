// A group moves a block of memory to or from its work-items' own variables.
#pragma once

#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

namespace sycl::ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };
struct data_placement_key {
  template <data_placement_enum Placement>
  using value_t =
      property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
template <data_placement_enum Placement>
inline constexpr data_placement_key::value_t<Placement> data_placement;
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

// The JIT finds these out for itself.
struct contiguous_memory_key {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory;
struct full_group_key {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group;
struct alignment_key {
  template <int Bytes>
  using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Calls `move(own index, index in the block)` for each of the work-item's elements. Others of the
/// group may have used the block just before, or use it just after.
template <std::size_t Count, class Properties, class Group, class Move>
void move_block(Group g, const Move& move) {
  namespace names = ext::oneapi::experimental;
  bool is_striped = false;
  if constexpr (Properties::template has_property<names::data_placement_key>())
    is_striped = Properties::template get_property<names::data_placement_key>() ==
                 names::data_placement_striped;
  const std::size_t item = g.get_local_linear_id();
  sycl::group_barrier(g);
  for (std::size_t own = 0; own < Count; ++own)
    move(own, is_striped ? own * g.get_local_linear_range() + item : item * Count + own);
  sycl::group_barrier(g);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, class Iterator, class T, std::size_t Count,
          class Properties = empty_properties_t>
void group_load(Group g, Iterator from, span<T, Count> to, Properties = {}) {
  static_assert(Count != dynamic_extent, "the span needs a static extent");
  sycl::detail::move_block<Count, Properties>(
      g, [&](std::size_t own, std::size_t at) { to[own] = from[at]; });
}
template <class Group, class Iterator, class T, int Count, class Properties = empty_properties_t>
void group_load(Group g, Iterator from, vec<T, Count>& to, Properties given = {}) {
  group_load(g, from, span<T, Count>(&to[0], Count), given);
}
template <class Group, class Iterator, class T, class Properties = empty_properties_t>
auto group_load(Group g, Iterator from, T& to, Properties given = {})
    -> decltype(void(to = *from)) {
  group_load(g, from, span<T, 1>(__builtin_addressof(to), 1), given);
}

template <class Group, class T, std::size_t Count, class Iterator,
          class Properties = empty_properties_t>
void group_store(Group g, span<T, Count> from, Iterator to, Properties = {}) {
  static_assert(Count != dynamic_extent, "the span needs a static extent");
  sycl::detail::move_block<Count, Properties>(
      g, [&](std::size_t own, std::size_t at) { to[at] = from[own]; });
}
template <class Group, class T, int Count, class Iterator, class Properties = empty_properties_t>
void group_store(Group g, const vec<T, Count>& from, Iterator to, Properties given = {}) {
  group_store(g, span<const T, Count>(&from[0], Count), to, given);
}
template <class Group, class T, class Iterator, class Properties = empty_properties_t>
auto group_store(Group g, const T& from, Iterator to, Properties given = {})
    -> decltype(void(*to = from)) {
  group_store(g, span<const T, 1>(__builtin_addressof(from), 1), to, given);
}

} // namespace sycl::ext::oneapi::experimental
