// Compares Falx's declaration of a driver's function with the vendor's.
#pragma once

#include <gtest/gtest.h>

namespace falx::test {

/// What decides how an argument is passed, and how much a callee reads or writes through it.
template <class T> std::pair<std::size_t, std::size_t> passing() {
  using pointee = std::remove_pointer_t<T>;
  if constexpr (std::is_pointer_v<T> && requires { sizeof(pointee); })
    return {sizeof(T), sizeof(pointee)};
  else
    return {sizeof(T), 0};
}

template <class Result, class... Theirs, class... Ours>
void expect_same_passing(const char* name, Result (*)(Theirs...), int (*)(Ours...)) {
  EXPECT_EQ(std::vector{passing<Ours>()...}, std::vector{passing<Theirs>()...}) << name;
}

} // namespace falx::test
