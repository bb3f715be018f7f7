// One work-item of a kernel over a range.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/id.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  constexpr id<Dimensions> get_id() const noexcept { return index_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return index_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return index_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return extent_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return extent_[dimension]; }

  template <bool Has = WithOffset, detail::only_if<Has> = 0>
  constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  /// Counted from the offset.
  constexpr std::size_t get_linear_id() const noexcept {
    return detail::linear_index(index_ - offset_, extent_);
  }

  template <bool To, detail::only_if<To && !WithOffset> = 0>
  constexpr operator item<Dimensions, To>() const noexcept {
    return detail::builder::make<item<Dimensions, To>>(index_, extent_);
  }
  constexpr operator detail::scalar_index<Dimensions>() const noexcept { return index_[0]; }

  friend constexpr bool operator==(const item& lhs, const item& rhs) noexcept {
    return lhs.index_ == rhs.index_ && lhs.extent_ == rhs.extent_ && lhs.offset_ == rhs.offset_;
  }
  friend constexpr bool operator!=(const item& lhs, const item& rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend detail::builder;

  /// `index` includes `offset`.
  constexpr item(const id<Dimensions>& index, const range<Dimensions>& extent,
                 const id<Dimensions>& offset = {}) noexcept
      : index_(index), extent_(extent), offset_(offset) {}

  id<Dimensions> index_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

} // namespace sycl
