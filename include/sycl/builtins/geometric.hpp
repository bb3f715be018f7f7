// The geometric functions, of a real number or of two to four lanes of them.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {
namespace detail {

/// `value` is a point as a scalar, vec or marray; `coordinates` is it in the working type.
template <class Point, class = void> struct geometry {};

template <class T> struct geometry<T, std::enable_if_t<is_real<T>>> {
  using element = T;
  using value = T;
  using coordinates = marray<working_t<T>, 1>;
};

template <class Point>
struct geometry<Point, std::enable_if_t<is_real<element_t<Point>> && lane_count<Point> >= 2 &&
                                        lane_count<Point> <= 4>> {
  using element = element_t<Point>;
  using value = plain_t<Point>;
  using coordinates = marray<working_t<element>, lane_count<Point>>;
};

/// The element type of points of one kind.
template <class A, class B = A>
using coordinate_t =
    std::enable_if_t<__is_same(typename geometry<A>::value, typename geometry<B>::value),
                     typename geometry<A>::element>;

template <class Point> auto coordinates_of(const Point& point) {
  using coordinates = typename geometry<Point>::coordinates;
  if constexpr (is_real<Point>)
    return coordinates(point);
  else
    return from_lanes<coordinates>([&](std::size_t i) { return point[i]; });
}

template <class Point, class Coordinates> auto point_at(const Coordinates& at) {
  if constexpr (is_real<Point>)
    return Point(at[0]);
  else
    return from_lanes<plain_t<Point>>([&](std::size_t i) { return at[i]; });
}

template <class T, std::size_t N> T inner_product(const marray<T, N>& a, const marray<T, N>& b) {
  T sum = a[0] * b[0];
  for (std::size_t i = 1; i < N; ++i) sum += a[i] * b[i];
  return sum;
}

/// The sum of squares. Where that would overflow or lose digits, it first multiplies the point by a
/// power of two, which it leaves in `scale`.
template <class T, std::size_t N> T scaled_square(marray<T, N>& point, T& scale) {
  using limits = std::numeric_limits<T>;
  const T square = inner_product(point, point);
  scale = 1;
  if (square >= limits::min() / limits::epsilon() && square <= limits::max()) return square;
  constexpr auto huge = static_cast<T>(sizeof(T) == sizeof(float) ? 0x1p100 : 0x1p600);
  scale = square > 1 ? 1 / huge : huge;
  point *= scale;
  return inner_product(point, point);
}

template <class T, std::size_t N> T norm(marray<T, N> point) {
  T scale;
  const T root = real::sqrt(scaled_square(point, scale));
  return scale == 1 ? root : root / scale;
}

} // namespace detail

template <class A, class B> detail::coordinate_t<A, B> dot(const A& a, const B& b) {
  return detail::inner_product(detail::coordinates_of(a), detail::coordinates_of(b));
}

template <class A> detail::coordinate_t<A> length(const A& point) {
  return detail::norm(detail::coordinates_of(point));
}

template <class A, class B> detail::coordinate_t<A, B> distance(const A& a, const B& b) {
  return detail::norm(detail::coordinates_of(a) - detail::coordinates_of(b));
}

template <class A> typename detail::geometry<A>::value normalize(const A& point) {
  auto at = detail::coordinates_of(point);
  typename decltype(at)::value_type scale;
  const auto square = detail::scaled_square(at, scale);
  return detail::point_at<A>(square == 0 ? at : at / detail::real::sqrt(square));
}

template <class A, class B, class = detail::coordinate_t<A, B>,
          detail::only_if<(detail::lane_count<A> >= 3)> = 0>
detail::plain_t<A> cross(const A& left, const B& right) {
  const auto a = detail::coordinates_of(left);
  const auto b = detail::coordinates_of(right);
  return detail::from_lanes<detail::plain_t<A>>([&](std::size_t i) {
    const std::size_t j = (i + 1) % 3, k = (i + 2) % 3;
    return i == 3 ? 0 : a[j] * b[k] - a[k] * b[j];
  });
}

template <class A> detail::coordinate_t<A> fast_length(const A& point) {
  return sycl::sqrt(sycl::dot(point, point));
}

template <class A, class B> detail::coordinate_t<A, B> fast_distance(const A& a, const B& b) {
  return sycl::fast_length(a - b);
}

template <class A> typename detail::geometry<A>::value fast_normalize(const A& point) {
  const auto square = sycl::dot(point, point);
  return point * (square == 0 ? decltype(square)(1) : sycl::rsqrt(square));
}

} // namespace sycl
