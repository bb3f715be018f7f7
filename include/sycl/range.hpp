// The extent of an index space or of a buffer.
#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {

template <int Dimensions = 1>
class range : public detail::index_array<range<Dimensions>, Dimensions> {
public:
  constexpr range() noexcept = default;

  template <int D = Dimensions, detail::only_if<D == 1> = 0>
  constexpr range(std::size_t dim0) noexcept {
    this->values_[0] = dim0;
  }
  template <int D = Dimensions, detail::only_if<D == 2> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1) noexcept {
    this->values_[0] = dim0;
    this->values_[1] = dim1;
  }
  template <int D = Dimensions, detail::only_if<D == 3> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept {
    this->values_[0] = dim0;
    this->values_[1] = dim1;
    this->values_[2] = dim2;
  }

  constexpr std::size_t size() const noexcept {
    std::size_t product = this->values_[0];
    for (int d = 1; d < Dimensions; ++d) product *= this->values_[d];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
