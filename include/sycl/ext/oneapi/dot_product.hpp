// Four products of bytes, added to an accumulator.
#pragma once

#include <sycl/vec.hpp>

namespace sycl::ext::oneapi {

/// The sum wraps.
template <class A, class B, detail::only_if<sizeof(A) == 1 && sizeof(B) == 1> = 0>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t accumulator) noexcept {
  auto sum = static_cast<std::uint32_t>(accumulator);
  for (int i = 0; i < 4; ++i) sum += static_cast<std::uint32_t>(a[i] * b[i]);
  return static_cast<std::int32_t>(sum);
}

/// Each operand packs four bytes, which are signed if its type is.
template <class A, class B,
          detail::only_if<detail::is_integer<A> && detail::is_integer<B> && sizeof(A) == 4 &&
                          sizeof(B) == 4> = 0>
std::int32_t dot_acc(A a, B b, std::int32_t accumulator) noexcept {
  const auto unpack = [](auto word) {
    using byte = std::conditional_t<std::is_signed_v<decltype(word)>, std::int8_t, std::uint8_t>;
    return bit_cast<vec<byte, 4>>(word);
  };
  return oneapi::dot_acc(unpack(a), unpack(b), accumulator);
}

} // namespace sycl::ext::oneapi
