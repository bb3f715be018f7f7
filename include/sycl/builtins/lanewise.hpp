// Extends a built-in function of scalars to vec, swizzles and marray.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace sycl::detail {

/// What a function that gives a `Scalar` for each lane of Plain gives for all of them.
template <class Plain, class Scalar>
using lanewise_t = std::conditional_t<__is_same(Scalar, bool), typename shape<Plain>::truth,
                                      typename shape<Plain>::template with<Scalar>>;

template <class Plain, class Make> constexpr auto lanewise(const Make& make) {
  using scalar = decltype(make(0));
  if constexpr (__is_same(scalar, bool))
    return truth_from_lanes<Plain>(make);
  else
    return from_lanes<lanewise_t<Plain, scalar>>(make);
}

} // namespace sycl::detail

/// After the scalar overloads of `name`: an overload wherever one of those takes the lanes. A
/// scalar argument is converted to `Scalar`, which may name `Plain`, and serves every lane.
#define FALX_LANEWISE_WITH(name, Scalar)                                                           \
  template <class... A, class Plain = ::sycl::detail::widest_t<A...>, class S = Scalar>            \
  auto name(const A&... a)                                                                         \
      -> ::sycl::detail::lanewise_t<Plain,                                                         \
                                    decltype((name)(::sycl::detail::lane<Plain, S>(a, 0)...))> {   \
    return ::sycl::detail::lanewise<Plain>(                                                        \
        [&](std::size_t i) { return (name)(::sycl::detail::lane<Plain, S>(a, i)...); });           \
  }
#define FALX_LANEWISE(name) FALX_LANEWISE_WITH(name, ::sycl::detail::element_t<Plain>)

// A function of real numbers has an overload for each type, so that arguments convert as they do in
// <cmath>. They are templates only so that, under `using namespace sycl`, C's own win a tie.
#define FALX_REAL_OVERLOAD(Result, name, parameters, ...)                                          \
  template <class = void> Result name parameters { return __VA_ARGS__; }
#define FALX_FOR_REALS(define, name) define(float, name) define(double, name) define(half, name)
