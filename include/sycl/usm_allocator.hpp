#pragma once

#include <sycl/usm.hpp>

namespace sycl {
namespace detail {
FALX_API context context_of(const queue& target);
FALX_API device device_of(const queue& target);
/// Throws the specified exception unless memory of the kind can be allocated there.
FALX_API void require_usm(const device& target, const context& owner, usm::alloc kind);
} // namespace detail

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind != usm::alloc::device,
                "the host cannot construct objects in device memory; use shared or host memory");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& owner, const device& target, const property_list& properties = {})
      : context_(owner), device_(target), properties_(properties) {
    detail::require_usm(target, owner, Kind);
  }
  usm_allocator(const queue& target, const property_list& properties = {})
      : usm_allocator(detail::context_of(target), detail::device_of(target), properties) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_), properties_(other.properties_) {}

  // No move operations: a container goes on using the allocator that it moved from.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(std::size_t count) {
    T* const memory =
        sycl::aligned_alloc<T>(Alignment, count, device_, context_, Kind, properties_);
    if (!memory && count != 0)
      detail::throw_exception(errc::memory_allocation, "usm_allocator: the allocation failed");
    return memory;
  }

  void deallocate(T* memory, std::size_t /*count*/) { sycl::free(memory, context_); }

  template <class Property> bool has_property() const noexcept {
    return properties_.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties_.get_property<Property>();
  }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  friend bool operator==(const usm_allocator& a,
                         const usm_allocator<U, OtherKind, OtherAlignment>& b) {
    return Kind == OtherKind && Alignment == OtherAlignment && a.same_place(b);
  }
  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  friend bool operator!=(const usm_allocator& a,
                         const usm_allocator<U, OtherKind, OtherAlignment>& b) {
    return !(a == b);
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  template <class Other> bool same_place(const Other& other) const {
    return context_ == other.context_ && device_ == other.device_;
  }

  context context_;
  device device_;
  property_list properties_;
};

} // namespace sycl
