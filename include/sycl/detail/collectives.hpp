// Broadcasts, sums and scans of any trivially copyable type, on shuffles and local memory. All
// work-items of the sub-group, or of the work-group, call these together. An operation is only
// ever applied to values that work-items gave, in the order of their ids, so it needs no identity.
#pragma once

#include <sycl/detail/work_item.hpp>

namespace sycl::detail {

template <class T> T shuffle(T value, std::uint32_t lane) noexcept {
  void* const bytes = __builtin_addressof(value);
  if constexpr (sizeof(T) == 8) {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, bytes, 8);
    word = __falx_shuffle_64(word, lane);
    __builtin_memcpy(bytes, &word, 8);
  } else {
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, bytes, sizeof(T));
    for (std::uint32_t& word : words) word = __falx_shuffle_32(word, lane);
    __builtin_memcpy(bytes, words, sizeof(T));
  }
  return value;
}

/// Only lane 0's result is the sum.
template <class T, class Operation> T sum_into_first_lane(T value, const Operation& operation) {
  const std::uint32_t lane = __falx_sub_group_lane();
  for (std::uint32_t step = 1; step < __falx_sub_group_max_size(); step *= 2) {
    const T next = detail::shuffle(value, lane ^ step);
    if ((lane ^ step) < sub_group_size()) value = static_cast<T>(operation(value, next));
  }
  return value;
}

/// Each lane's result includes its own value.
template <class T, class Operation> T scan_lanes(T value, const Operation& operation) {
  const std::uint32_t lane = __falx_sub_group_lane();
  for (std::uint32_t step = 1; step < __falx_sub_group_max_size(); step *= 2) {
    const T earlier = detail::shuffle(value, (lane - step) % __falx_sub_group_max_size());
    if (lane >= step) value = static_cast<T>(operation(earlier, value));
  }
  return value;
}

/// `value` as the one work-item for which `is_source` is true holds it.
template <class T> T share_with_work_group(const T& value, bool is_source) noexcept {
  T* const slot = local_objects<T>();
  if (is_source) __builtin_memcpy(static_cast<void*>(slot), __builtin_addressof(value), sizeof(T));
  __falx_barrier();
  const T shared = *slot;
  __falx_barrier();
  return shared;
}

template <class T> struct sub_group_sums {
  T before; ///< Of the earlier sub-groups. It means nothing in the first.
  T total;
};

/// Combines one value of each sub-group: that of the lane for which `is_source` is true.
template <class T, class Operation>
sub_group_sums<T> sum_sub_groups(const T& value, bool is_source, const Operation& operation) {
  // Enough for 1,024 work-items in warps. A group with more sub-groups takes several rounds.
  constexpr std::uint32_t slot_count = 32;
  T* const slots = local_objects<T, slot_count + 1>();
  T& total = slots[slot_count];
  const std::uint32_t count = sub_group_count();
  T before = value;
  for (std::uint32_t first = 0; first < count; first += slot_count) {
    const std::uint32_t own = __falx_sub_group_id() - first;
    if (own < slot_count && is_source) slots[own] = value;
    __falx_barrier();
    if (local_linear_id() == 0) {
      T sum = first == 0 ? slots[0] : total;
      for (std::uint32_t i = first == 0 ? 1 : 0; i < slot_count && first + i < count; ++i) {
        const T part = slots[i];
        slots[i] = sum;
        sum = static_cast<T>(operation(sum, part));
      }
      total = sum;
    }
    __falx_barrier();
    if (own < slot_count) before = slots[own];
    // With one round, a slot's next writer is of the same sub-group as its readers.
    if (count > slot_count)
      __falx_barrier();
    else
      __falx_sub_group_barrier();
  }
  return {before, total};
}

template <class T, class Operation> T sum_sub_group(const T& value, const Operation& operation) {
  return detail::shuffle(detail::sum_into_first_lane(value, operation), 0);
}

/// Where sub-groups run at the same time, each adds up the same parts, and none waits for another
/// to.
template <class T, class Operation>
T sum_parts_everywhere(const T& part, const Operation& operation) {
  constexpr std::uint32_t slot_count = 32;
  constexpr std::uint32_t most_in_turn = 8;
  T* const slots = local_objects<T, slot_count>();
  const std::uint32_t count = sub_group_count();
  const std::uint32_t lane = __falx_sub_group_lane();
  if (lane == 0) slots[__falx_sub_group_id()] = part;
  __falx_barrier();
  T sum = slots[count > most_in_turn && lane < count ? lane : 0];
  if (count <= most_in_turn) {
    for (std::uint32_t i = 1; i < count; ++i) sum = static_cast<T>(operation(sum, slots[i]));
  } else {
    for (std::uint32_t step = 1; step < count; step *= 2) {
      const T next = detail::shuffle(sum, lane ^ step);
      if (count == __falx_sub_group_max_size() || (lane ^ step) < count)
        sum = static_cast<T>(operation(sum, next));
    }
    sum = detail::shuffle(sum, 0);
  }
  __falx_barrier();
  return sum;
}

template <class T, class Operation> T sum_work_group(const T& value, const Operation& operation) {
  const T part = detail::sum_into_first_lane(value, operation);
  const std::uint32_t full = __falx_sub_group_max_size();
  if (!__falx_groups_prefer_contiguous() && full >= 32 && local_linear_size() % full == 0 &&
      sub_group_count() <= 32)
    return sub_group_count() == 1 ? detail::shuffle(part, 0)
                                  : detail::sum_parts_everywhere(part, operation);
  return detail::sum_sub_groups(part, __falx_sub_group_lane() == 0, operation).total;
}

} // namespace sycl::detail
