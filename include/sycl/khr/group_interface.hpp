// sycl_khr_group_interface: work-groups, sub-groups and their members, with one set of names.
#pragma once

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

#if __cplusplus > 202002L && __has_include(<mdspan>)
#include <mdspan>
#endif

namespace sycl::detail {

/// What the three have in common. Each is one of a `range()` of them, and holds `size()`
/// work-items.
template <int Dimensions, class Size> class placed_group {
public:
  using id_type = sycl::id<Dimensions>;
  using linear_id_type = Size;
  using range_type = sycl::range<Dimensions>;
  using size_type = Size;
  static constexpr int dimensions = Dimensions;

  id_type id() const noexcept { return index_; }
  Size linear_id() const noexcept { return static_cast<Size>(linear_index(index_, count_)); }
  range_type range() const noexcept { return count_; }

protected:
  placed_group(id_type index, range_type count) noexcept : index_(index), count_(count) {}

private:
  id_type index_;
  range_type count_;
};

#ifdef __cpp_lib_mdspan
template <class Extents> struct has_extents {
  using extents_type = Extents;
  static constexpr auto rank() noexcept { return Extents::rank(); }
  static constexpr auto rank_dynamic() noexcept { return Extents::rank_dynamic(); }
  static constexpr std::size_t static_extent(std::size_t r) noexcept {
    return Extents::static_extent(r);
  }

  template <class Self> constexpr Extents extents(this const Self& self) noexcept {
    std::array<typename Extents::index_type, Extents::rank_dynamic()> sizes{};
    if constexpr (Extents::rank_dynamic() != 0)
      for (std::size_t r = 0; r < sizes.size(); ++r) sizes[r] = whole_of(self).get_local_range()[r];
    return Extents(sizes);
  }
  template <class Self> constexpr auto extent(this const Self& self, std::size_t r) noexcept {
    return self.extents().extent(r);
  }
};

template <int Dimensions, class Size>
using any_extents = has_extents<std::dextents<Size, Dimensions>>;
template <int Dimensions, class Size>
using unit_extents = has_extents<std::conditional_t<
    Dimensions == 1, std::extents<Size, 1>,
    std::conditional_t<Dimensions == 2, std::extents<Size, 1, 1>, std::extents<Size, 1, 1, 1>>>>;
#else
template <int Dimensions, class Size> struct any_extents {};
template <int Dimensions, class Size> struct unit_extents {};
#endif

template <class Whole, class Size = typename Whole::linear_id_type>
class whole_group : public placed_group<Whole::dimensions, Size>,
                    public any_extents<Whole::dimensions, Size> {
public:
  static constexpr memory_scope fence_scope = Whole::fence_scope;

  operator Whole() const noexcept { return whole_; }
  Size size() const noexcept { return whole_.get_local_linear_range(); }

  friend bool operator==(const whole_group& a, const whole_group& b) noexcept {
    return a.whole_ == b.whole_;
  }
  friend bool operator!=(const whole_group& a, const whole_group& b) noexcept { return !(a == b); }
  /// Call it unqualified.
  friend const Whole& whole_of(const whole_group& group) noexcept { return group.whole_; }

protected:
  explicit whole_group(const Whole& whole) noexcept
      : placed_group<Whole::dimensions, Size>(whole.get_group_id(), whole.get_group_range()),
        whole_(whole) {}

private:
  Whole whole_;
};

} // namespace sycl::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public detail::whole_group<group<Dimensions>> {
public:
  work_group(const group<Dimensions>& whole) noexcept
      : detail::whole_group<group<Dimensions>>(whole) {}
};

class sub_group : public detail::whole_group<sycl::sub_group> {
public:
  sub_group(const sycl::sub_group& whole) noexcept : whole_group(whole) {}
  size_type max_size() const noexcept { return __falx_sub_group_max_size(); }
};

template <class ParentGroup>
class member_item
    : public detail::placed_group<ParentGroup::dimensions, typename ParentGroup::size_type>,
      public detail::unit_extents<ParentGroup::dimensions, typename ParentGroup::size_type> {
public:
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  constexpr typename ParentGroup::size_type size() const noexcept { return 1; }

  friend bool operator==(const member_item& a, const member_item& b) noexcept {
    return a.id() == b.id() && a.range() == b.range();
  }
  friend bool operator!=(const member_item& a, const member_item& b) noexcept { return !(a == b); }

private:
  friend detail::builder;
  explicit member_item(const ParentGroup& parent) noexcept
      : member_item::placed_group(whole_of(parent).get_local_id(),
                                  whole_of(parent).get_local_range()) {}
};

template <class Group, class = decltype(whole_of(std::declval<Group>()))>
member_item<Group> get_member_item(const Group& g) noexcept {
  return detail::builder::make<member_item<Group>>(g);
}

template <class Group, class = decltype(whole_of(std::declval<Group>()))>
bool leader_of(const Group& g) noexcept {
  return whole_of(g).leader();
}
template <class Parent> bool leader_of(const member_item<Parent>&) noexcept { return true; }

} // namespace sycl::khr
