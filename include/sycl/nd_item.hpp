// One work-item of a kernel over an nd_range.
#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace ext::oneapi::experimental

template <int Dimensions = 1> class nd_item : public detail::group_copies {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const noexcept { return global_.get_id(); }
  std::size_t get_global_id(int dimension) const noexcept { return global_[dimension]; }
  std::size_t get_global_linear_id() const noexcept { return global_.get_linear_id(); }
  range<Dimensions> get_global_range() const noexcept { return global_.get_range(); }
  std::size_t get_global_range(int dimension) const noexcept {
    return global_.get_range(dimension);
  }

  id<Dimensions> get_local_id() const noexcept { return group_.get_local_id(); }
  std::size_t get_local_id(int dimension) const noexcept { return group_.get_local_id(dimension); }
  std::size_t get_local_linear_id() const noexcept { return group_.get_local_linear_id(); }
  range<Dimensions> get_local_range() const noexcept { return group_.get_local_range(); }
  std::size_t get_local_range(int dimension) const noexcept {
    return group_.get_local_range(dimension);
  }

  group<Dimensions> get_group() const noexcept { return group_; }
  std::size_t get_group(int dimension) const noexcept { return group_[dimension]; }
  std::size_t get_group_linear_id() const noexcept { return group_.get_group_linear_id(); }
  range<Dimensions> get_group_range() const noexcept { return group_.get_group_range(); }
  std::size_t get_group_range(int dimension) const noexcept {
    return group_.get_group_range(dimension);
  }

  sub_group get_sub_group() const noexcept { return detail::this_sub_group(); }
  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept {
    return detail::builder::make<ext::oneapi::experimental::root_group<Dimensions>>(0);
  }

  id<Dimensions> get_offset() const noexcept { return global_.get_offset(); }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), get_offset()};
  }

  // SYCL 1.2.1's forms of group_barrier and atomic_fence.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __falx_barrier();
  }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    group_.mem_fence();
  }

  friend bool operator==(const nd_item& lhs, const nd_item& rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.group_ == rhs.group_;
  }
  friend bool operator!=(const nd_item& lhs, const nd_item& rhs) noexcept { return !(lhs == rhs); }

private:
  friend detail::builder;

  nd_item(const item<Dimensions>& global, const group<Dimensions>& owner) noexcept
      : global_(global), group_(owner) {}

  item<Dimensions> global_;
  group<Dimensions> group_;
};

namespace detail {

template <int Dimensions> item<Dimensions> this_item(const id<Dimensions>& offset) noexcept {
  return builder::make<item<Dimensions>>(global_id<Dimensions>() + offset,
                                         global_size<Dimensions>(), offset);
}

template <int Dimensions> nd_item<Dimensions> this_nd_item(const id<Dimensions>& offset) noexcept {
  return builder::make<nd_item<Dimensions>>(this_item(offset), this_group<Dimensions>());
}

} // namespace detail

} // namespace sycl
