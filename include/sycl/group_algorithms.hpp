// Votes and sums over a group: of one value from each work-item, or jointly of a range in memory.
#pragma once

#include <sycl/group_functions.hpp>
#include <sycl/reducer.hpp>

namespace sycl {

template <class Group, detail::if_group<Group> = 0>
bool any_of_group([[maybe_unused]] Group g, bool vote) noexcept {
  if constexpr (detail::is_partial_group<Group>) {
    return __falx_part_ballot(members_of(g), vote) != 0;
  } else {
    const bool any_lane = __falx_ballot(vote) != 0;
    if constexpr (detail::is_sub_group<Group>)
      return any_lane;
    else
      return detail::sum_sub_groups(any_lane, __falx_sub_group_lane() == 0, logical_or<bool>())
          .total;
  }
}

template <class Group, detail::if_group<Group> = 0> bool all_of_group(Group g, bool vote) noexcept {
  return !sycl::any_of_group(g, !vote);
}

template <class Group, detail::if_group<Group> = 0>
bool none_of_group(Group g, bool vote) noexcept {
  return !sycl::any_of_group(g, vote);
}

template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool any_of_group(Group g, T x, Predicate predicate) {
  return sycl::any_of_group(g, static_cast<bool>(predicate(x)));
}

template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool all_of_group(Group g, T x, Predicate predicate) {
  return sycl::all_of_group(g, static_cast<bool>(predicate(x)));
}

template <class Group, class T, class Predicate, detail::if_group<Group> = 0>
bool none_of_group(Group g, T x, Predicate predicate) {
  return !sycl::any_of_group(g, x, predicate);
}

template <class Group, class Ptr, class Predicate, detail::if_group<Group> = 0>
bool joint_any_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  const std::ptrdiff_t count = last - first;
  const std::ptrdiff_t step = g.get_local_linear_range();
  bool found = false;
  for (std::ptrdiff_t i = g.get_local_linear_id(); i < count && !found; i += step)
    found = static_cast<bool>(predicate(first[i]));
  return sycl::any_of_group(g, found);
}

template <class Group, class Ptr, class Predicate, detail::if_group<Group> = 0>
bool joint_all_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, [&](auto&& x) { return !predicate(x); });
}

template <class Group, class Ptr, class Predicate, detail::if_group<Group> = 0>
bool joint_none_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, predicate);
}

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T reduce_over_group([[maybe_unused]] Group g, T x, BinaryOperation operation) {
  if constexpr (detail::is_partial_group<Group>)
    return read_member(g, detail::scan_members(g, x, operation), g.get_local_linear_range() - 1);
  else if constexpr (detail::is_sub_group<Group>)
    return detail::sum_sub_group(x, operation);
  else
    return detail::sum_work_group(x, operation);
}

template <class Group, class V, class T, class BinaryOperation, detail::if_group<Group> = 0>
T reduce_over_group(Group g, V x, T init, BinaryOperation operation) {
  return static_cast<T>(operation(init, sycl::reduce_over_group(g, static_cast<T>(x), operation)));
}

namespace detail {

template <class Ptr> using pointee = std::decay_t<decltype(*std::declval<Ptr>())>;

/// For an algorithm that is given no initial value. A vec, marray or complex takes its elements'.
template <class T, class Operation> T initial_value() {
  if constexpr (has_known_identity_v<Operation, T>) {
    return known_identity<Operation, T>::value;
  } else {
    static_assert(kind_of<Operation> != operation_kind::other,
                  "no identity is known for this operation: pass an initial value");
    if constexpr (std::is_arithmetic_v<T>)
      return identity_of<kind_of<Operation>, T>();
    else
      return T(detail::initial_value<typename T::value_type, Operation>());
  }
}

template <class T, class Operation> auto combiner_for(const Operation& operation) {
  if constexpr (has_known_identity_v<Operation, T>)
    return combiner<T, Operation, true>{operation, known_identity<Operation, T>::value};
  else
    return combiner<T, Operation, false>{operation};
}

template <class T, class Group, class Ptr, class Combiner>
auto joint_sum(Group g, Ptr first, Ptr last, const Combiner& combine) {
  const std::ptrdiff_t count = last - first;
  const std::ptrdiff_t step = g.get_local_linear_range();
  auto sum = combine.start();
  for (std::ptrdiff_t i = g.get_local_linear_id(); i < count; i += step)
    sum = combine(sum, static_cast<T>(first[i]));
  return sycl::reduce_over_group(g, sum, combine);
}

} // namespace detail

template <class Group, class Ptr, class BinaryOperation, detail::if_group<Group> = 0>
detail::pointee<Ptr> joint_reduce(Group g, Ptr first, Ptr last, BinaryOperation operation) {
  using T = detail::pointee<Ptr>;
  const auto combine = detail::combiner_for<T>(operation);
  return combine.value_of(detail::joint_sum<T>(g, first, last, combine));
}

template <class Group, class Ptr, class T, class BinaryOperation, detail::if_group<Group> = 0>
T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation operation) {
  const auto combine = detail::combiner_for<T>(operation);
  return combine.value_of(combine(init, detail::joint_sum<T>(g, first, last, combine)));
}

} // namespace sycl
