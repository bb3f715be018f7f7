// Some of the work-items of a sub-group, which may call group functions while the others do not.
#pragma once

#include <sycl/detail/work_item.hpp>
#include <sycl/memory_model.hpp>

namespace sycl::detail {

struct partial_group_tag {};

template <class Group>
inline constexpr bool is_partial_group = __is_base_of(partial_group_tag, Group);

/// With a `Size`, its lanes are that many neighbours.
template <std::uint32_t Size> class partial_group : public partial_group_tag {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id<1> get_group_id() const noexcept { return index_; }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_group_range() const noexcept { return count_; }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }

  std::uint32_t get_group_linear_id() const noexcept { return index_; }
  std::uint32_t get_local_linear_id() const noexcept {
    return Size != 0 ? __falx_sub_group_lane() % Size : members_below(__falx_sub_group_lane());
  }
  std::uint32_t get_group_linear_range() const noexcept { return count_; }
  std::uint32_t get_local_linear_range() const noexcept {
    return Size != 0 ? Size : __builtin_popcountll(members_);
  }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  /// A bit for each of its lanes. Call these unqualified.
  friend std::uint64_t members_of(const partial_group& group) noexcept { return group.members_; }

  /// `value` as the member with the id `source` holds it.
  template <class T>
  friend T read_member(const partial_group& group, T value, std::uint32_t source) noexcept {
    const std::uint32_t lane = group.lane_of(source);
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
    for (std::uint32_t& word : words) word = __falx_part_shuffle(group.members_, word, lane);
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
    return value;
  }

protected:
  partial_group(std::uint64_t members, std::uint32_t index, std::uint32_t count) noexcept
      : members_(members), index_(index), count_(count) {}

private:
  std::uint32_t members_below(std::uint32_t lane) const noexcept {
    return __builtin_popcountll(members_ & ((std::uint64_t{1} << lane) - 1));
  }

  std::uint32_t lane_of(std::uint32_t member) const noexcept {
    if constexpr (Size != 0) {
      return __falx_sub_group_lane() / Size * Size + member % Size;
    } else {
      if (member >= get_local_linear_range()) return __falx_sub_group_lane();
      std::uint32_t lane = 0;
      for (std::uint32_t step = __falx_sub_group_max_size() / 2; step != 0; step /= 2)
        if (members_below(lane + step) <= member) lane += step;
      return lane;
    }
  }

  std::uint64_t members_;
  std::uint32_t index_;
  std::uint32_t count_;
};

/// Each member's result includes its own value.
template <class Group, class T, class Operation>
T scan_members(const Group& group, T value, const Operation& operation) {
  const std::uint32_t own = group.get_local_linear_id();
  for (std::uint32_t step = 1; step < group.get_local_linear_range(); step *= 2) {
    const T earlier = read_member(group, value, own >= step ? own - step : own);
    if (own >= step) value = static_cast<T>(operation(earlier, value));
  }
  return value;
}

} // namespace sycl::detail
