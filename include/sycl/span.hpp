// C++20's std::span, for C++17.
#pragma once

#include <sycl/detail/index_array.hpp>
#include <sycl/detail/iterator_tags.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace sycl {

inline constexpr std::size_t dynamic_extent = ~std::size_t{};

template <class T, std::size_t Extent = dynamic_extent> class span;

namespace detail {

/// The number of elements that a type fixes.
template <class Container> inline constexpr std::size_t extent_of = dynamic_extent;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<T[N]> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<std::array<T, N>> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<span<T, N>> = N;

template <class Container>
using contiguous_element =
    std::remove_pointer_t<decltype(void(std::size(std::declval<Container&>())),
                                   std::data(std::declval<Container&>()))>;

template <class Container>
inline constexpr std::size_t fixed_extent =
    extent_of<std::remove_cv_t<std::remove_reference_t<Container>>>;

} // namespace detail

template <class T, std::size_t Extent> class span {
  template <class Container>
  static constexpr bool views =
      __is_convertible(detail::contiguous_element<Container> (*)[], T (*)[]);

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <size_type E = Extent, detail::only_if<E == 0 || E == dynamic_extent> = 0>
  constexpr span() noexcept {}
  constexpr span(pointer first, size_type count) noexcept : data_(first), size_(count) {}
  /// A template, so that a literal 0 is a count.
  template <class End, detail::only_if<__is_convertible(End*, const T*)> = 0>
  constexpr span(pointer first, End* last) noexcept : span(first, size_type(last - first)) {}

  template <class Container, class = detail::contiguous_element<Container>,
            detail::only_if<views<Container> && (Extent == dynamic_extent ||
                                                 Extent == detail::fixed_extent<Container>)> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it also copies a span correctly.
  constexpr span(Container&& elements) : span(std::data(elements), std::size(elements)) {}

  template <class Container, class = detail::contiguous_element<Container>,
            detail::only_if<views<Container> && Extent != dynamic_extent &&
                            detail::fixed_extent<Container> == dynamic_extent> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it never takes a span of this type.
  constexpr explicit span(Container&& elements) : span(std::data(elements), std::size(elements)) {}

  template <size_type Count> constexpr span<T, Count> first() const noexcept {
    return subspan<0, Count>();
  }
  template <size_type Count> constexpr span<T, Count> last() const noexcept {
    static_assert(Count <= Extent, "the span is shorter than this");
    return {end() - Count, Count};
  }
  template <size_type Offset, size_type Count = dynamic_extent>
  constexpr auto subspan() const noexcept {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span is shorter than this");
    constexpr bool takes_known_rest = Count == dynamic_extent && Extent != dynamic_extent;
    return span<T, (takes_known_rest ? Extent - Offset : Count)>(subspan(Offset, Count));
  }

  constexpr span<T> first(size_type count) const noexcept { return {data_, count}; }
  constexpr span<T> last(size_type count) const noexcept { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const noexcept {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  constexpr size_type size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(T); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const noexcept { return data_[index]; }
  constexpr reference front() const noexcept { return data_[0]; }
  constexpr reference back() const noexcept { return data_[size() - 1]; }
  constexpr pointer data() const noexcept { return data_; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

private:
  pointer data_ = nullptr;
  size_type size_ = 0;
};

template <class T, class EndOrCount> span(T*, EndOrCount) -> span<T>;
template <class Container>
span(Container&&) -> span<detail::contiguous_element<Container>, detail::fixed_extent<Container>>;

namespace detail {

template <class Byte, class T, std::size_t Extent>
auto bytes_of(span<T, Extent> elements) noexcept {
  return span<Byte, (Extent == dynamic_extent ? Extent : Extent * sizeof(T))>(
      reinterpret_cast<Byte*>(elements.data()), elements.size_bytes());
}

} // namespace detail

template <class T, std::size_t Extent> auto as_bytes(span<T, Extent> elements) noexcept {
  return detail::bytes_of<const std::byte>(elements);
}

template <class T, std::size_t Extent, detail::only_if<!std::is_const_v<T>> = 0>
auto as_writable_bytes(span<T, Extent> elements) noexcept {
  return detail::bytes_of<std::byte>(elements);
}

} // namespace sycl
