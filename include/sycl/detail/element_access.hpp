// What every kind of accessor shares: sizes, subscripts and iterators.
#pragma once

#include <sycl/atomic.hpp>
#include <sycl/detail/box_iterator.hpp>

namespace sycl::detail {

/// A zero-dimensional accessor keeps the sizes of a one-dimensional one.
template <int Dimensions> inline constexpr int at_least_one = Dimensions == 0 ? 1 : Dimensions;

/// A subscript that is a number. An id or an item is one only where it cannot be the whole index.
template <class Index, int Dimensions>
using if_number =
    only_if<__is_convertible(const Index&, std::size_t) &&
            (Dimensions > 1 || !(__is_class(Index) && __is_convertible(const Index&, id<1>)))>;

template <class Reference> struct atomic_pointer;
template <class T, addrspace Space> struct atomic_pointer<atomic<T, Space>> {
  using type = multi_ptr<T, Space>;
};

template <class T, class Reference> Reference refer_to(T* element) {
  if constexpr (std::is_reference_v<Reference>)
    return *element;
  else
    return Reference(typename atomic_pointer<Reference>::type(element));
}

/// What is left of `a[i][j][k]` after `Given` subscripts.
template <class T, class Reference, int Dimensions, int Given> struct partial_subscript {
  decltype(auto) operator[](std::size_t index) const {
    const std::size_t next = linear * whole[Given] + index;
    if constexpr (Given + 1 == Dimensions)
      return refer_to<T, Reference>(first + next);
    else
      return partial_subscript<T, Reference, Dimensions, Given + 1>{first, whole, next};
  }

  T* first;
  range<Dimensions> whole;
  std::size_t linear;
};

/// `Memory` gives first(), the address of the first accessed element; extent(), the accessed range;
/// and whole(), the range of the array around it. A subscript gives a `Reference`.
template <class Memory, class T, int Dimensions, class Reference = T&>
class element_access : public Memory {
  static constexpr bool contiguous = Dimensions <= 1 || Memory::always_whole;
  template <class U>
  using iterator_of = std::conditional_t<contiguous, U*, box_iterator<U, Dimensions>>;

public:
  using Memory::Memory;

  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = iterator_of<T>;
  using const_iterator = iterator_of<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return this->extent().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return __PTRDIFF_MAX__ / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  std::size_t get_count() const noexcept { return size(); }
  std::size_t get_size() const noexcept { return byte_size(); }
  range<at_least_one<Dimensions>> get_range() const { return this->extent(); }

  operator std::conditional_t<Dimensions == 0, Reference, unavailable<>>() const {
    return refer_to<T, Reference>(elements());
  }

  Reference operator[](id<at_least_one<Dimensions>> index) const {
    return refer_to<T, Reference>(elements() + linear_index(index, this->whole()));
  }
  template <class Index, if_number<Index, Dimensions> = 0>
  decltype(auto) operator[](const Index& index) const {
    const auto position = static_cast<std::size_t>(index);
    if constexpr (Dimensions <= 1)
      return refer_to<T, Reference>(elements() + position);
    else
      return partial_subscript<T, Reference, Dimensions, 1>{elements(), this->whole(), position};
  }

  iterator begin() const noexcept { return iterator_at(0); }
  iterator end() const noexcept { return iterator_at(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

protected:
  element_access() = default;
  explicit element_access(const Memory& same) : Memory(same) {}

  T* elements() const noexcept { return static_cast<T*>(this->first()); }

private:
  iterator iterator_at(std::size_t index) const noexcept {
    if constexpr (contiguous)
      return elements() + index;
    else
      return {elements(), this->extent(), this->whole(), static_cast<difference_type>(index)};
  }
};

template <class T, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const T, T>;

template <class T, access_mode Mode, addrspace Space>
using accessed_reference =
    std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, accessed_type<T, Mode>&>;

/// The type through which a zero-dimensional accessor is assigned to.
template <class T, int Dimensions>
using assigned_type = std::conditional_t<Dimensions == 0 && !std::is_const_v<T>, T, unavailable<1>>;

} // namespace sycl::detail
