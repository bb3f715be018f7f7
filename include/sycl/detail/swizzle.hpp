// A view of some elements of a vec, in some order.
#pragma once

#include <sycl/detail/vec_members.hpp>

namespace sycl::detail {

/// `Element` is const in a view of a const vec.
template <class Element, int... Indexes>
class swizzle_view : public vec_members<swizzle_view<Element, Indexes...>,
                                        std::remove_const_t<Element>, sizeof...(Indexes)> {
  using T = std::remove_const_t<Element>;
  static constexpr int count = sizeof...(Indexes);
  using plain = vec<T, count>;

  /// With no index repeated, adding their bits carries nothing.
  static constexpr bool assignable =
      !std::is_const_v<Element> && ((1 << Indexes) + ...) == ((1 << Indexes) | ...);

public:
  explicit constexpr swizzle_view(Element* elements) : elements_(elements) {}
  swizzle_view(const swizzle_view&) = delete;

  constexpr Element& operator[](int index) const { return elements_[source_of(index)]; }

  // NOLINTBEGIN(bugprone-unhandled-self-assignment): assign copies its argument first
  constexpr const swizzle_view&
  operator=(const std::conditional_t<assignable, swizzle_view, unavailable<-2>>& other) const {
    return assign(other);
  }
  // NOLINTEND(bugprone-unhandled-self-assignment)
  template <class U, only_if<assignable && lane_operators::is_operand<U, plain>> = 0>
  constexpr const swizzle_view& operator=(const U& other) const {
    return assign(from_lanes<plain>([&](std::size_t i) { return lane<plain, T>(other, i); }));
  }

  template <bool Assignable = assignable, only_if<Assignable> = 0>
  void load(std::size_t offset, const T* from) const {
    assign(this->loaded(offset, from));
  }
  template <access::address_space Space, access::decorated Decorated, bool Assignable = assignable,
            only_if<Assignable> = 0>
  void load(std::size_t offset, multi_ptr<const T, Space, Decorated> from) const {
    load(offset, from.get());
  }

private:
  friend vec_members<swizzle_view, T, count>;

  /// The undefined fourth element of three reads as the third.
  static constexpr int source_of(int index) {
    constexpr int sources[] = {Indexes...};
    return sources[index < count ? index : count - 1];
  }

  template <int... Picked> constexpr auto pick() const {
    return swizzle_view<Element, source_of(Picked)...>(elements_);
  }

  constexpr const swizzle_view& assign(plain value) const {
    int index = 0;
    ((elements_[Indexes] = value[index++]), ...);
    return *this;
  }

  Element* const elements_;
};

} // namespace sycl::detail
