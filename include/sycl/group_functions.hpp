// Barriers, and the functions that move values between the work-items of a group.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/detail/partial_group.hpp>
#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

template <class T> struct is_group : std::bool_constant<detail::is_partial_group<T>> {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

template <class Group> inline constexpr bool is_sub_group = std::is_same_v<Group, sub_group>;

template <class Group> using if_group = only_if<is_group_v<std::decay_t<Group>>>;
template <class Group>
using if_sub_group =
    only_if<is_sub_group<std::decay_t<Group>> || is_partial_group<std::decay_t<Group>>>;

/// As for a partial_group.
template <class T> T read_member(const sub_group&, T value, std::uint32_t source) noexcept {
  return detail::shuffle(value, source);
}

template <class Group, class T>
T value_of_member(const Group& g, T value, std::uint32_t source) noexcept {
  return read_member(g, value, source);
}

} // namespace detail

template <class Group, detail::if_group<Group> = 0>
void group_barrier([[maybe_unused]] Group g, memory_scope scope = Group::fence_scope) noexcept {
  const bool reaches_further = scope > Group::fence_scope;
  if (reaches_further) __falx_fence(int(memory_order::release), int(scope));
  if constexpr (detail::is_sub_group<Group>)
    __falx_sub_group_barrier();
  else if constexpr (detail::is_partial_group<Group>)
    __falx_part_barrier(members_of(g));
  else
    __falx_barrier();
  if (reaches_further) __falx_fence(int(memory_order::acquire), int(scope));
}

template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) noexcept {
  if constexpr (Group::fence_scope == memory_scope::sub_group)
    return detail::value_of_member(g, x, local_linear_id);
  else
    return detail::share_with_work_group(x, g.get_local_linear_id() == local_linear_id);
}

template <class Group, class T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::id_type local_id) noexcept {
  const std::size_t linear = detail::linear_index(local_id, g.get_local_range());
  return sycl::group_broadcast(g, x, static_cast<typename Group::linear_id_type>(linear));
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T select_from_group(Group g, T x, typename Group::id_type remote_local_id) noexcept {
  return detail::value_of_member(g, x, static_cast<std::uint32_t>(remote_local_id[0]));
}

// Where there is no such work-item, SYCL leaves the result open. Code that comes from CUDA counts
// on getting `x` back from a shift, so these do the same.

template <class Group, class T, detail::if_sub_group<Group> = 0>
T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) noexcept {
  const std::uint32_t lane = g.get_local_linear_id();
  return detail::value_of_member(g, x,
                                 delta < g.get_local_linear_range() - lane ? lane + delta : lane);
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) noexcept {
  const std::uint32_t lane = g.get_local_linear_id();
  return detail::value_of_member(g, x, delta <= lane ? lane - delta : lane);
}

template <class Group, class T, detail::if_sub_group<Group> = 0>
T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) noexcept {
  return detail::value_of_member(g, x, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
