// Copies that a work-group makes between global and local memory. The work-items share a copy out
// and make it at once, so waiting for one is a barrier.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/detail/work_item.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

class device_event {
public:
  void wait() noexcept { __falx_barrier(); }

private:
  friend detail::builder;

  explicit device_event(int) noexcept {}
};

namespace detail {

/// The members that group and nd_item share. The stride applies to the global side.
class group_copies {
public:
  template <class To, class From, access::decorated ToDecoration, access::decorated FromDecoration,
            only_if<__is_same(const To, const From)> = 0>
  device_event async_work_group_copy(local_ptr<To, ToDecoration> destination,
                                     global_ptr<From, FromDecoration> source, std::size_t count,
                                     std::size_t stride = 1) const noexcept {
    return copy(destination.get(), 1, source.get(), stride, count);
  }

  template <class To, class From, access::decorated ToDecoration, access::decorated FromDecoration,
            only_if<__is_same(const To, const From)> = 0>
  device_event async_work_group_copy(global_ptr<To, ToDecoration> destination,
                                     local_ptr<From, FromDecoration> source, std::size_t count,
                                     std::size_t stride = 1) const noexcept {
    return copy(destination.get(), stride, source.get(), 1, count);
  }

  template <class... Events> void wait_for(Events...) const noexcept {
    static_assert((__is_same(Events, device_event) && ...), "wait_for takes device events");
    __falx_barrier();
  }

private:
  template <class T>
  static device_event copy(T* to, std::size_t to_stride, const T* from, std::size_t from_stride,
                           std::size_t count) noexcept {
    __falx_enter_work_items(nullptr);
    for (std::size_t i = local_linear_id(); i < count; i += local_linear_size())
      to[i * to_stride] = from[i * from_stride];
    __falx_leave_work_items();
    return builder::make<device_event>(0);
  }
};

} // namespace detail

} // namespace sycl
