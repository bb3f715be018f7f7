// A pointer that names its address space. The JIT infers address spaces by itself, so every form,
// decorated or not, holds a plain pointer.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/index_array.hpp>
#include <sycl/detail/iterator_tags.hpp>

namespace sycl {

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = T;

namespace detail {

/// Whether a multi_ptr to `From` converts implicitly to one to `To`.
template <class From, class To>
inline constexpr bool pointee_converts =
    __is_convertible(From*, To*) &&
    (std::is_void_v<To> || __is_same(std::remove_cv_t<From>, std::remove_cv_t<To>));

constexpr addrspace space_of(target accessed) noexcept {
  if (accessed == target::local) return addrspace_local;
  return accessed == target::constant_buffer ? addrspace::constant_space : addrspace_global;
}

constexpr bool space_includes(addrspace outer, addrspace inner) noexcept {
  return outer == inner || (outer == addrspace_generic && inner != addrspace::constant_space);
}

} // namespace detail

/// Comparisons and differences go through the conversion to `pointer`.
template <class ElementType, addrspace Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <class DataT, access_mode Mode, target Target>
  static constexpr bool takes_accessor =
      Target != target::host_task && Target != target::host_buffer &&
      detail::space_includes(Space, detail::space_of(Target)) &&
      detail::pointee_converts<
          std::conditional_t<Mode == access_mode::read && Target == target::device && !is_legacy,
                             const DataT, DataT>,
          ElementType>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr addrspace address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) noexcept {}
  multi_ptr(std::conditional_t<is_legacy, pointer, detail::unavailable<0>> raw) noexcept
      : raw_(raw) {}
  explicit multi_ptr(std::conditional_t<is_legacy, detail::unavailable<1>, pointer> raw) noexcept
      : raw_(raw) {}

  template <class DataT, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder,
            detail::only_if<takes_accessor<DataT, Mode, Target>> = 0>
  multi_ptr(const accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>& source)
      : raw_(const_cast<DataT*>(static_cast<const DataT*>(source.get_pointer()))) {}

  template <class DataT, int Dimensions,
            detail::only_if<takes_accessor<DataT, access_mode::read_write, target::local>> = 0>
  multi_ptr(const local_accessor<DataT, Dimensions>& source)
      : raw_(static_cast<DataT*>(source.get_pointer())) {}

  /// Adds const, drops the element type, or changes the decoration.
  template <class From, access::decorated Decoration,
            detail::only_if<detail::pointee_converts<From, ElementType>> = 0>
  multi_ptr(const multi_ptr<From, Space, Decoration>& other) noexcept : raw_(other.get()) {}

  /// Restores the element type.
  template <class From,
            detail::only_if<std::is_void_v<From> && !std::is_void_v<ElementType> &&
                            __is_convertible(ElementType*, const From*) &&
                            (std::is_const_v<ElementType> || !std::is_const_v<From>)> = 0>
  explicit multi_ptr(const multi_ptr<From, Space, DecorateAddress>& other) noexcept
      : raw_(static_cast<pointer>(other.get())) {}

  /// Names the address space that a generic pointer points into.
  template <class From, access::decorated Decoration,
            detail::only_if<Space != addrspace_generic &&
                            detail::pointee_converts<From, ElementType>> = 0>
  explicit multi_ptr(const multi_ptr<From, addrspace_generic, Decoration>& other) noexcept
      : raw_(other.get()) {}

  template <addrspace From, access::decorated Decoration,
            detail::only_if<detail::space_includes(Space, From)> = 0>
  multi_ptr& operator=(const multi_ptr<ElementType, From, Decoration>& other) noexcept {
    raw_ = other.get();
    return *this;
  }

  reference operator[](difference_type index) const noexcept { return raw_[index]; }
  reference operator*() const noexcept { return *raw_; }
  pointer operator->() const noexcept { return raw_; }

  pointer get() const noexcept { return raw_; }
  pointer get_raw() const noexcept { return raw_; }
  pointer get_decorated() const noexcept { return raw_; }
  operator pointer() const noexcept { return raw_; }

  /// A hint that no device needs: their own prefetchers do better.
  void prefetch(std::size_t) const noexcept {}

  friend multi_ptr& operator+=(multi_ptr& lhs, difference_type rhs) noexcept {
    lhs.raw_ += rhs;
    return lhs;
  }
  friend multi_ptr& operator-=(multi_ptr& lhs, difference_type rhs) noexcept { return lhs += -rhs; }
  friend multi_ptr operator+(multi_ptr lhs, difference_type rhs) noexcept { return lhs += rhs; }
  friend multi_ptr operator+(difference_type lhs, multi_ptr rhs) noexcept { return rhs += lhs; }
  friend multi_ptr operator-(multi_ptr lhs, difference_type rhs) noexcept { return lhs -= rhs; }
  friend multi_ptr& operator++(multi_ptr& self) noexcept { return self += 1; }
  friend multi_ptr& operator--(multi_ptr& self) noexcept { return self -= 1; }
  friend multi_ptr operator++(multi_ptr& self, int) noexcept { return multi_ptr(self.raw_++); }
  friend multi_ptr operator--(multi_ptr& self, int) noexcept { return multi_ptr(self.raw_--); }

  // C++ does not order a plain pointer and nullptr.
#define FALX_ORDER_WITH_NULL(op)                                                                   \
  friend bool operator op(const multi_ptr& lhs, std::nullptr_t) noexcept {                         \
    return reinterpret_cast<std::uintptr_t>(lhs.raw_) op std::uintptr_t{};                         \
  }                                                                                                \
  friend bool operator op(std::nullptr_t, const multi_ptr& rhs) noexcept {                         \
    return std::uintptr_t {}                                                                       \
    op reinterpret_cast<std::uintptr_t>(rhs.raw_);                                                 \
  }

  FALX_ORDER_WITH_NULL(<)
  FALX_ORDER_WITH_NULL(>)
  FALX_ORDER_WITH_NULL(<=)
  FALX_ORDER_WITH_NULL(>=)

#undef FALX_ORDER_WITH_NULL

private:
  pointer raw_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 detail::space_of(Target), access::decorated::no>;

template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, addrspace_local, access::decorated::no>;

#define FALX_POINTER_ALIASES(space)                                                                \
  template <class T, access::decorated Decoration = access::decorated::legacy>                     \
  using space##_ptr = multi_ptr<T, addrspace_##space, Decoration>;                                 \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;              \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;

FALX_POINTER_ALIASES(global)
FALX_POINTER_ALIASES(local)
FALX_POINTER_ALIASES(private)
FALX_POINTER_ALIASES(generic)

#undef FALX_POINTER_ALIASES

template <class T> using constant_ptr = multi_ptr<T, addrspace::constant_space>;

/// Null if `pointer` points into another address space.
template <addrspace Space, access::decorated DecorateAddress, class ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* pointer) {
  if constexpr (Space != addrspace_generic) {
    constexpr int wanted = Space == addrspace_private ? 2 : Space == addrspace_local ? 1 : 0;
    if (__falx_is_device() &&
        __falx_address_space(const_cast<const std::remove_cv_t<ElementType>*>(pointer)) != wanted)
      return nullptr;
  }
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

template <class ElementType, addrspace Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* pointer) {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

} // namespace sycl
