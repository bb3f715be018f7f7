#pragma once

#include <sycl/detail/swizzle.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class DataT, int NumElements>
class vec : public detail::vec_members<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::is_vec_size(NumElements), "a vec has 1, 2, 3, 4, 8 or 16 elements");
  static_assert(__is_trivially_copyable(DataT) && !std::is_const_v<DataT>,
                "a vec holds plain scalars");

  static constexpr int stored = NumElements == 3 ? 4 : NumElements;
  static constexpr std::size_t alignment =
      sizeof(DataT) * stored < 64 ? sizeof(DataT) * stored : 64;

public:
  vec() = default;
  template <int N = NumElements, detail::only_if<(N > 1)> = 0>
  explicit constexpr vec(const DataT& all) : elements_{} {
    *this = all;
  }
  template <class... Parts, detail::if_parts_fill<vec, Parts...> = 0>
  constexpr vec(const Parts&... parts) : elements_{} {
    detail::concatenate(elements_, parts...);
  }

  template <class T = DataT,
            detail::only_if<__is_convertible(const T&, DataT) && !__is_same(T, vec)> = 0>
  constexpr vec& operator=(const T& all) {
    const auto value = static_cast<DataT>(all);
    for (int i = 0; i < NumElements; ++i) elements_[i] = value;
    return *this;
  }

  constexpr DataT& operator[](int index) { return elements_[index]; }
  constexpr const DataT& operator[](int index) const { return elements_[index]; }

  void load(std::size_t offset, const DataT* from) { *this = this->loaded(offset, from); }
  template <access::address_space Space, access::decorated Decorated>
  void load(std::size_t offset, multi_ptr<const DataT, Space, Decorated> from) {
    load(offset, from.get());
  }
  template <access::address_space Space, access::decorated Decorated>
  void load(std::size_t offset, multi_ptr<DataT, Space, Decorated> from) {
    load(offset, from.get());
  }
  /// For a call that spells the element type out first.
  template <class T, access::address_space Space, access::decorated Decorated,
            detail::only_if<__is_same(const T, const DataT)> = 0>
  void load(std::size_t offset, multi_ptr<T, Space, Decorated> from) {
    load(offset, from.get());
  }

private:
  friend detail::vec_members<vec, DataT, NumElements>;

  template <int... Indexes> constexpr auto pick() {
    return detail::swizzle_view<DataT, Indexes...>(elements_);
  }
  template <int... Indexes> constexpr auto pick() const {
    return detail::swizzle_view<const DataT, Indexes...>(elements_);
  }

  alignas(alignment) DataT elements_[stored];
};

template <class T, class... Rest, detail::only_if<detail::all_same<T, Rest...>> = 0>
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;

} // namespace sycl
