// Local memory that a command group sets aside, and that a kernel uses as the object itself.
#pragma once

#include <sycl/detail/invoke.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <class DataT, class Properties = empty_properties_t> class work_group_memory {
  static constexpr bool is_unbounded = std::is_array_v<DataT> && std::extent_v<DataT> == 0;
  using unit = std::conditional_t<is_unbounded, std::remove_extent_t<DataT>, DataT>;

public:
  using value_type = std::remove_all_extents_t<DataT>;

  work_group_memory(const indeterminate_t&) {}
  template <bool Sized = !is_unbounded, sycl::detail::only_if<Sized> = 0>
  work_group_memory(handler& group, const Properties& = {}) : work_group_memory(group, 1, 0) {}
  template <bool Sized = !is_unbounded, sycl::detail::only_if<!Sized> = 0>
  work_group_memory(std::size_t count, handler& group, const Properties& = {})
      : work_group_memory(group, count, 0) {}

  operator DataT&() const noexcept { return *operator&(); }
  DataT* operator&() const noexcept {
    return reinterpret_cast<DataT*>(static_cast<char*>(__falx_local_base()) + slot_.offset);
  }

  template <class T = DataT, sycl::detail::only_if<!std::is_array_v<T>> = 0>
  const work_group_memory& operator=(const DataT& value) const noexcept {
    *operator&() = value;
    return *this;
  }

  template <access::decorated IsDecorated = access::decorated::no>
  multi_ptr<value_type, access::address_space::local_space, IsDecorated>
  get_multi_ptr() const noexcept {
    return multi_ptr<value_type, access::address_space::local_space, IsDecorated>(
        reinterpret_cast<value_type*>(operator&()));
  }

private:
  work_group_memory(handler& group, std::size_t count, int)
      : slot_{sycl::detail::reserve_local(
            group, sycl::detail::saturating_product(count, sizeof(unit)), alignof(unit))} {}

  sycl::detail::local_slot slot_{};
};

} // namespace sycl::ext::oneapi::experimental
