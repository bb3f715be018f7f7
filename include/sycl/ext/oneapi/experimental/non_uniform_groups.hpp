// sycl_ext_oneapi_non_uniform_groups, under its present names and its earlier ones.
#pragma once

#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/group_functions.hpp>

namespace sycl::ext::oneapi::experimental {

template <class Parent> class fragment : public sycl::detail::partial_group<0> {
protected:
  friend sycl::detail::builder;
  fragment(std::uint64_t members, std::uint32_t index, std::uint32_t count) noexcept
      : partial_group(members, index, count) {}
};

template <std::size_t Size, class Parent> class chunk : public sycl::detail::partial_group<Size> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= 64,
                "the size of a chunk is a power of two, at most that of a sub-group");

public:
  operator fragment<Parent>() const noexcept {
    return sycl::detail::builder::make<fragment<Parent>>(
        members_of(*this), this->get_group_linear_id(), this->get_group_linear_range());
  }

private:
  friend sycl::detail::builder;
  explicit chunk(const Parent& parent) noexcept
      : sycl::detail::partial_group<Size>(
            ~std::uint64_t{0} >> (64 - Size) << (__falx_sub_group_lane() / Size * Size),
            parent.get_local_linear_id() / Size, parent.get_local_linear_range() / Size) {}
};

class opportunistic_group : public fragment<sub_group> {
  friend sycl::detail::builder;
  explicit opportunistic_group(std::uint64_t members) noexcept : fragment(members, 0, 1) {}
};

/// No device can tell which work-items have taken the same path, so a kernel cannot make one.
template <class Parent> class tangle_group : public fragment<Parent> {};

template <class Parent> using ballot_group = fragment<Parent>;
template <std::size_t Size, class Parent> using fixed_size_group = chunk<Size, Parent>;

template <class Parent, sycl::detail::if_sub_group<Parent> = 0>
fragment<Parent> binary_partition(Parent parent, bool predicate) noexcept {
  sycl::group_barrier(parent);
  std::uint64_t all = ~std::uint64_t{0} >> (64 - sycl::detail::sub_group_size());
  if constexpr (sycl::detail::is_partial_group<Parent>) all = members_of(parent);
  const std::uint64_t yes = __falx_part_ballot(all, predicate);
  return sycl::detail::builder::make<fragment<Parent>>(predicate ? yes : all & ~yes, predicate, 2U);
}

template <std::size_t Size, class Parent, sycl::detail::if_sub_group<Parent> = 0>
chunk<Size, Parent> chunked_partition(Parent parent) noexcept {
  return sycl::detail::builder::make<chunk<Size, Parent>>(parent);
}

template <class Parent> fragment<Parent> get_ballot_group(Parent parent, bool predicate) noexcept {
  return experimental::binary_partition(parent, predicate);
}
template <std::size_t Size, class Parent>
chunk<Size, Parent> get_fixed_size_group(Parent parent) noexcept {
  return experimental::chunked_partition<Size>(parent);
}
template <class Parent> tangle_group<Parent> get_tangle_group(Parent) noexcept {
  __falx_trap("no device has aspect::ext_oneapi_tangle_group; use binary_partition");
}

namespace this_kernel {
inline opportunistic_group get_opportunistic_group() noexcept {
  return sycl::detail::builder::make<opportunistic_group>(__falx_running_lanes());
}
} // namespace this_kernel

template <class T>
struct is_user_constructed_group : std::bool_constant<sycl::detail::is_partial_group<T>> {};
template <class T>
struct is_fixed_topology_group
    : std::bool_constant<is_group_v<T> && !sycl::detail::is_partial_group<T>> {};
template <int Dimensions>
struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};
template <class T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
template <class T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

} // namespace sycl::ext::oneapi::experimental
