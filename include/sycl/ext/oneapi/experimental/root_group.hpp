// sycl_ext_oneapi_root_group: all the work-items of a launch, and a barrier for them.
#pragma once

#include <sycl/ext/oneapi/experimental/kernel_properties.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> class root_group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return sycl::detail::global_id<Dimensions>(); }
  range_type get_group_range() const noexcept { return range_type() + 1; }
  range_type get_local_range() const noexcept { return sycl::detail::global_size<Dimensions>(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept {
    return sycl::detail::linear_index(get_local_id(), get_local_range());
  }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

private:
  friend sycl::detail::builder;
  explicit root_group(int) noexcept {}
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::ext::oneapi {
namespace this_work_item {
template <int Dimensions> experimental::root_group<Dimensions> get_root_group() noexcept {
  return sycl::detail::builder::make<experimental::root_group<Dimensions>>(0);
}
} // namespace this_work_item

namespace experimental {
namespace this_work_item = oneapi::this_work_item;
namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel
} // namespace experimental
} // namespace sycl::ext::oneapi

namespace sycl {
namespace detail {

/// One work-item of each of the `groups` calls it. The last to leave zeroes both counts, which a
/// quick one waits for before it arrives again. Reductions use the first half of the scratch
/// header.
inline void meet_other_groups(std::uint32_t groups) noexcept {
  if (!__falx_scratch())
    __falx_trap("a barrier of the root group needs the property use_root_sync");
  auto* const arrived = static_cast<std::uint32_t*>(__falx_scratch()) + 16;
  std::uint32_t* const left = arrived + 1;
  constexpr int scope = int(memory_scope::device);
  const auto all_are_here = [&] {
    return __falx_atomic_load_32(arrived, int(memory_order::acquire), scope) == groups;
  };
  const auto count = [](std::uint32_t* counter) {
    return __falx_atomic_update_32(counter, atomic_op::add, 1, int(memory_order::acq_rel), scope) +
           1;
  };
  while (all_are_here()) {
  }
  count(arrived);
  while (!all_are_here()) {
  }
  if (count(left) != groups) return;
  __falx_atomic_store_32(left, 0, int(memory_order::relaxed), scope);
  __falx_atomic_store_32(arrived, 0, int(memory_order::release), scope);
}

} // namespace detail

template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions>,
                   memory_scope scope = memory_scope::device) noexcept {
  const auto groups = static_cast<std::uint32_t>(detail::group_count<Dimensions>().size());
  __falx_fence(int(memory_order::release), int(scope));
  __falx_barrier();
  // A CPU runs such a kernel as one group.
  if (!__falx_groups_prefer_contiguous() && groups > 1 && detail::local_linear_id() == 0)
    detail::meet_other_groups(groups);
  if (__falx_groups_prefer_contiguous() && groups > 1)
    __falx_trap("a barrier of the root group needs the property use_root_sync");
  __falx_barrier();
  __falx_fence(int(memory_order::acquire), int(scope));
}

} // namespace sycl
