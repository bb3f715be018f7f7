// What passes between a program and the library in place of strings and vectors, whose layouts
// depend on the program's flags, and of structs that may grow.
#pragma once

#include <sycl/detail/handle.hpp>

#include <string>
#include <vector>

namespace sycl::detail {

/// Keeps a value alive for as long as the other side needs it.
template <class T> struct kept final : shared_object {
  explicit kept(const T& object) : value(object) {}
  T value;
};

/// Elements that the caller of a function lends to it.
template <class T> class list_view {
public:
  list_view() = default;
  list_view(const T* first, std::size_t count) noexcept : begin_(first), end_(first + count) {}
  template <class Container>
  list_view(const Container& elements) noexcept : list_view(elements.data(), elements.size()) {}

  const T* begin() const noexcept { return begin_; }
  const T* end() const noexcept { return end_; }

  template <class Element> operator std::vector<Element>() const { return {begin_, end_}; }
  operator std::string() const { return {begin_, static_cast<std::size_t>(end_ - begin_)}; }

protected:
  const T* begin_ = nullptr;
  const T* end_ = nullptr;
};

/// Elements that the library returns.
template <class T> class owned_list : public list_view<T> {
public:
  owned_list() = default;
  /// Only the library makes a list.
  template <class Range> owned_list(const Range& elements) {
    auto* const copy = new kept<std::vector<T>>({});
    storage_ = copy;
    copy->value.assign(elements.begin(), elements.end());
    this->begin_ = copy->value.data();
    this->end_ = this->begin_ + copy->value.size();
  }

private:
  ref<shared_object> storage_;
};

using text = owned_list<char>;

/// The form in which the library returns a `T`, and which converts to it.
template <class T> struct portable {
  using type = T;
};
template <> struct portable<std::string> {
  using type = text;
};
template <class T> struct portable<std::vector<T>> {
  using type = owned_list<typename portable<T>::type>;
};

template <class Param> using answer_to = typename portable<typename Param::return_type>::type;

/// A struct as long as the program's headers knew it. The library takes later members as zero.
struct sized_struct {
  const void* data;
  std::size_t bytes;
};

template <class T> sized_struct sized(const T& request) noexcept { return {&request, sizeof(T)}; }

} // namespace sycl::detail
