#pragma once

#include <sycl/detail/lane_operators.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray : public detail::lane_operators::lanes<marray<DataT, NumElements>> {
public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  constexpr marray() = default;
  explicit constexpr marray(const DataT& all) { *this = all; }
  template <class... Parts, detail::if_parts_fill<marray, Parts...> = 0>
  constexpr marray(const Parts&... parts) {
    detail::concatenate(elements_, parts...);
  }

  constexpr operator std::conditional_t<NumElements == 1, DataT, detail::unavailable<-1>>() const {
    return elements_[0];
  }

  template <class T,
            detail::only_if<__is_convertible(const T&, DataT) && !__is_same(T, marray)> = 0>
  constexpr marray& operator=(const T& all) {
    const DataT value = all;
    for (DataT& element : elements_) element = value;
    return *this;
  }

  static constexpr std::size_t size() noexcept { return NumElements; }

  constexpr reference operator[](std::size_t index) { return elements_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }

  constexpr iterator begin() { return elements_; }
  constexpr const_iterator begin() const { return elements_; }
  constexpr iterator end() { return elements_ + NumElements; }
  constexpr const_iterator end() const { return elements_ + NumElements; }

private:
  DataT elements_[NumElements]{};
};

template <class T, class... Rest, detail::only_if<detail::all_same<T, Rest...>> = 0>
marray(T, Rest...) -> marray<T, sizeof...(Rest) + 1>;

} // namespace sycl
