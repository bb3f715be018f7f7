// Memory that the work-items of one group share.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/element_access.hpp>

namespace sycl {
namespace detail {

/// Plain data: a place in the command group's local memory.
template <int Dimensions> class local_view {
public:
  local_view() = default;
  local_view(handler& group, range<Dimensions> extent, std::size_t element_bytes,
             std::size_t alignment)
      : extent_(extent) {
    std::size_t bytes = element_bytes;
    for (int d = 0; d < Dimensions; ++d)
      if (__builtin_mul_overflow(bytes, extent[d], &bytes)) bytes = ~std::size_t{0};
    slot_.offset = reserve_local(group, bytes, alignment);
  }

  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

  friend bool operator==(const local_view& a, const local_view& b) noexcept {
    return a.slot_.offset == b.slot_.offset && a.extent_ == b.extent_;
  }
  friend bool operator!=(const local_view& a, const local_view& b) noexcept { return !(a == b); }
  friend std::size_t offset_of(const local_view& view) noexcept { return view.slot_.offset; }

protected:
  static constexpr bool always_whole = true;

  void* first() const noexcept {
    return __falx_is_device() ? static_cast<char*>(__falx_local_base()) + slot_.offset : nullptr;
  }
  const range<Dimensions>& extent() const noexcept { return extent_; }
  const range<Dimensions>& whole() const noexcept { return extent_; }

private:
  local_slot slot_{};
  range<Dimensions> extent_;
};

template <class T, int Dimensions, class Reference>
class local_access
    : public element_access<local_view<at_least_one<Dimensions>>, T, Dimensions, Reference> {
  using base = typename local_access::element_access;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<T, addrspace_local, IsDecorated>;

  local_access() = default;
  template <int D = Dimensions, only_if<D == 0> = 0>
  local_access(handler& group, const property_list& = {}) : base(group, 1, sizeof(T), alignof(T)) {}
  template <int D = Dimensions, only_if<D != 0> = 0>
  local_access(range<at_least_one<Dimensions>> extent, handler& group, const property_list& = {})
      : base(group, extent, sizeof(T), alignof(T)) {}

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->elements());
  }
  accessor_ptr<access::decorated::legacy> get_pointer() const noexcept { return this->elements(); }

protected:
  explicit local_access(const local_view<at_least_one<Dimensions>>& same) : base(same) {}
};

struct local_view_hash {
  template <int Dimensions>
  std::size_t operator()(const local_view<Dimensions>& view) const noexcept {
    return offset_of(view);
  }
};

} // namespace detail

template <class DataT, int Dimensions>
class local_accessor : public detail::local_access<DataT, Dimensions, DataT&> {
  using base = detail::local_access<DataT, Dimensions, DataT&>;
  using assigned = detail::assigned_type<DataT, Dimensions>;

public:
  using base::base;

  local_accessor() = default;
  template <class T, detail::only_if<__is_same(const T, DataT) && !std::is_const_v<T>> = 0>
  local_accessor(const local_accessor<T, Dimensions>& other)
      : base(static_cast<const detail::local_view<detail::at_least_one<Dimensions>>&>(other)) {}

  const local_accessor& operator=(const assigned& value) const {
    *this->elements() = value;
    return *this;
  }
  const local_accessor& operator=(assigned&& value) const {
    *this->elements() = static_cast<assigned&&>(value);
    return *this;
  }

  void swap(local_accessor& other) noexcept {
    const local_accessor mine = *this;
    *this = other;
    other = mine;
  }
};

/// SYCL 1.2.1's form.
template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_access<DataT, Dimensions,
                                  detail::accessed_reference<DataT, AccessMode, addrspace_local>> {
public:
  using accessor::local_access::local_access;
};

} // namespace sycl

template <class DataT, int Dimensions>
struct std::hash<sycl::local_accessor<DataT, Dimensions>> : sycl::detail::local_view_hash {};
template <class DataT, int Dimensions, sycl::access_mode Mode,
          sycl::access::placeholder IsPlaceholder>
struct std::hash<sycl::accessor<DataT, Dimensions, Mode, sycl::target::local, IsPlaceholder>>
    : sycl::detail::local_view_hash {};
