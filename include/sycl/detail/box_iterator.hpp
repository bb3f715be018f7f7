#pragma once

#include <sycl/detail/iterator_tags.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

/// Walks a box of `extent` that starts at `first`, inside an array of `whole`.
template <class T, int Dimensions> class box_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  box_iterator() = default;
  box_iterator(T* first, range<Dimensions> extent, range<Dimensions> whole, difference_type index)
      : first_(first), extent_(extent), whole_(whole), index_(index) {}
  template <class U, only_if<std::is_same_v<const U, T> && !std::is_const_v<U>> = 0>
  box_iterator(const box_iterator<U, Dimensions>& other)
      : box_iterator(other.first_, other.extent_, other.whole_, other.index_) {}

  reference operator*() const {
    if (extent_ == whole_) return first_[index_];
    return first_[linear_index(index_at(index_, extent_), whole_)];
  }
  pointer operator->() const { return __builtin_addressof(**this); }
  reference operator[](difference_type step) const { return *(*this + step); }

  box_iterator& operator+=(difference_type step) {
    index_ += step;
    return *this;
  }
  box_iterator& operator-=(difference_type step) { return *this += -step; }
  box_iterator& operator++() { return *this += 1; }
  box_iterator& operator--() { return *this -= 1; }
  box_iterator operator++(int) { return ++*this - 1; }
  box_iterator operator--(int) { return --*this + 1; }

  friend box_iterator operator+(box_iterator at, difference_type step) { return at += step; }
  friend box_iterator operator+(difference_type step, box_iterator at) { return at += step; }
  friend box_iterator operator-(box_iterator at, difference_type step) { return at -= step; }
  friend difference_type operator-(const box_iterator& a, const box_iterator& b) {
    return a.index_ - b.index_;
  }

  friend bool operator==(const box_iterator& a, const box_iterator& b) { return a - b == 0; }
  friend bool operator!=(const box_iterator& a, const box_iterator& b) { return a - b != 0; }
  friend bool operator<(const box_iterator& a, const box_iterator& b) { return a - b < 0; }
  friend bool operator>(const box_iterator& a, const box_iterator& b) { return a - b > 0; }
  friend bool operator<=(const box_iterator& a, const box_iterator& b) { return a - b <= 0; }
  friend bool operator>=(const box_iterator& a, const box_iterator& b) { return a - b >= 0; }

private:
  template <class, int> friend class box_iterator;

  T* first_ = nullptr;
  range<Dimensions> extent_;
  range<Dimensions> whole_;
  difference_type index_ = 0;
};

} // namespace sycl::detail
