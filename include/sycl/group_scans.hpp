// Prefix sums over a group: of one value from each work-item, or jointly of a range in memory.
#pragma once

#include <sycl/group_algorithms.hpp>

namespace sycl {
namespace detail {

/// One scan of a value from each work-item. The whole group constructs it, and calls exclusive and
/// total, together.
template <class Group, class T, class Operation, bool = is_partial_group<Group>> class group_scan {
public:
  group_scan(const Group&, const T& value, const Operation& operation)
      : operation_(operation), lanes_(detail::scan_lanes(value, operation)),
        sub_groups_{lanes_, lanes_} {
    if constexpr (!is_sub_group<Group>)
      sub_groups_ = detail::sum_sub_groups(lanes_, __falx_sub_group_lane() + 1 == sub_group_size(),
                                           operation);
  }

  T inclusive() const { return follows_sub_group() ? add(sub_groups_.before, lanes_) : lanes_; }

  T exclusive(const T& init) const {
    const std::uint32_t lane = __falx_sub_group_lane();
    const T earlier = detail::shuffle(lanes_, (lane - 1) % __falx_sub_group_max_size());
    const T start = follows_sub_group() ? add(init, sub_groups_.before) : init;
    return lane == 0 ? start : add(start, earlier);
  }

  T total() const {
    if constexpr (is_sub_group<Group>)
      return detail::shuffle(lanes_, sub_group_size() - 1);
    else
      return sub_groups_.total;
  }

private:
  static bool follows_sub_group() { return !is_sub_group<Group> && __falx_sub_group_id() != 0; }
  T add(const T& a, const T& b) const { return static_cast<T>(operation_(a, b)); }

  const Operation& operation_;
  T lanes_;
  sub_group_sums<T> sub_groups_;
};

template <class Group, class T, class Operation> class group_scan<Group, T, Operation, true> {
public:
  group_scan(const Group& g, const T& value, const Operation& operation)
      : group_(g), operation_(operation), sum_(detail::scan_members(g, value, operation)) {}

  T inclusive() const { return sum_; }
  T exclusive(const T& init) const {
    const T earlier = read_member(group_, sum_, group_.get_local_linear_id() - 1);
    return group_.leader() ? init : static_cast<T>(operation_(init, earlier));
  }
  T total() const { return read_member(group_, sum_, group_.get_local_linear_range() - 1); }

private:
  Group group_;
  const Operation& operation_;
  T sum_;
};

/// Scans a group's width at a time, and so also in place. An exclusive scan has a `carry`.
template <bool Inclusive, class Group, class InPtr, class OutPtr, class T, class Operation>
OutPtr joint_scan(Group g, InPtr first, InPtr last, OutPtr result, maybe<T> carry,
                  const Operation& operation) {
  const combiner<T, Operation, false> combine{operation};
  const std::ptrdiff_t count = last - first;
  const std::ptrdiff_t width = g.get_local_linear_range();
  for (std::ptrdiff_t start = 0; start < count; start += width) {
    const std::ptrdiff_t i = start + g.get_local_linear_id();
    // Work-items past the end scan a spare value, which reaches no result.
    const group_scan<Group, T, Operation> scan(g, static_cast<T>(first[i < count ? i : start]),
                                               operation);
    const T sum = Inclusive ? combine(carry, scan.inclusive()).value : scan.exclusive(carry.value);
    if (i < count) result[i] = sum;
    carry = combine(carry, scan.total());
  }
  sycl::group_barrier(g);
  return result + count;
}

} // namespace detail

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, T x, BinaryOperation operation) {
  return detail::group_scan<Group, T, BinaryOperation>(g, x, operation).inclusive();
}

template <class Group, class V, class T, class BinaryOperation, detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, V x, BinaryOperation operation, T init) {
  return static_cast<T>(
      operation(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), operation)));
}

template <class Group, class V, class T, class BinaryOperation, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation operation) {
  return detail::group_scan<Group, T, BinaryOperation>(g, static_cast<T>(x), operation)
      .exclusive(init);
}

template <class Group, class T, class BinaryOperation, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, T x, BinaryOperation operation) {
  return sycl::exclusive_scan_over_group(g, x, detail::initial_value<T, BinaryOperation>(),
                                         operation);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation) {
  return detail::joint_scan<true>(g, first, last, result, detail::maybe<detail::pointee<OutPtr>>(),
                                  operation);
}

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation, T init) {
  return detail::joint_scan<true>(g, first, last, result, detail::maybe<T>(init), operation);
}

template <class Group, class InPtr, class OutPtr, class T, class BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                            BinaryOperation operation) {
  return detail::joint_scan<false>(g, first, last, result, detail::maybe<T>(init), operation);
}

template <class Group, class InPtr, class OutPtr, class BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation) {
  return sycl::joint_exclusive_scan(
      g, first, last, result, detail::initial_value<detail::pointee<OutPtr>, BinaryOperation>(),
      operation);
}

} // namespace sycl
