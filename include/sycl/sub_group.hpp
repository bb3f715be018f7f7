// The work-items of a work-group that run in step: a warp, or the lanes of a vector.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builder.hpp>
#include <sycl/detail/work_item.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class DataT, int NumElements> class vec;

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  id<1> get_group_id() const noexcept { return index_; }
  id<1> get_local_id() const noexcept { return __falx_sub_group_lane(); }
  range<1> get_local_range() const noexcept { return detail::sub_group_size(); }
  range<1> get_group_range() const noexcept { return detail::sub_group_count(); }
  range<1> get_max_local_range() const noexcept { return __falx_sub_group_max_size(); }

  std::uint32_t get_group_linear_id() const noexcept { return index_; }
  std::uint32_t get_local_linear_id() const noexcept { return __falx_sub_group_lane(); }
  std::uint32_t get_group_linear_range() const noexcept { return detail::sub_group_count(); }
  std::uint32_t get_local_linear_range() const noexcept { return detail::sub_group_size(); }
  bool leader() const noexcept { return __falx_sub_group_lane() == 0; }

  /// SYCL 1.2.1's form of group_barrier.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __falx_sub_group_barrier();
  }

  // DPC++'s block accesses. Neighbouring work-items take neighbouring elements, and then the next
  // lane of each vec.
  template <class T> std::remove_cv_t<T> load(T* from) const noexcept {
    return const_cast<const std::remove_cv_t<T>*>(from)[get_local_linear_id()];
  }
  template <class T, access::address_space Space, access::decorated Decorated>
  std::remove_cv_t<T> load(multi_ptr<T, Space, Decorated> from) const noexcept {
    return load(static_cast<T*>(from.get()));
  }
  template <int N, class T, access::address_space Space, access::decorated Decorated>
  vec<std::remove_cv_t<T>, N> load(multi_ptr<T, Space, Decorated> from) const noexcept {
    vec<std::remove_cv_t<T>, N> lanes;
    for (int i = 0; i < N; ++i) lanes[i] = load(from + i * __falx_sub_group_max_size());
    return lanes;
  }

  template <class T> void store(T* to, const std::remove_cv_t<T>& value) const noexcept {
    to[get_local_linear_id()] = value;
  }
  template <class T, access::address_space Space, access::decorated Decorated>
  void store(multi_ptr<T, Space, Decorated> to, const std::remove_cv_t<T>& value) const noexcept {
    store(static_cast<T*>(to.get()), value);
  }
  template <int N, class T, access::address_space Space, access::decorated Decorated>
  void store(multi_ptr<T, Space, Decorated> to, const vec<T, N>& lanes) const noexcept {
    for (int i = 0; i < N; ++i) store(to + i * __falx_sub_group_max_size(), lanes[i]);
  }

  friend bool operator==(const sub_group& lhs, const sub_group& rhs) noexcept {
    return lhs.index_ == rhs.index_;
  }
  friend bool operator!=(const sub_group& lhs, const sub_group& rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend detail::builder;

  explicit sub_group(std::uint32_t index) noexcept : index_(index) {}

  std::uint32_t index_;
};

namespace detail {

inline sub_group this_sub_group() noexcept {
  return builder::make<sub_group>(__falx_sub_group_id());
}

} // namespace detail

} // namespace sycl
