#pragma once

#include "runtime/errors.hpp"

#include <cstring>

namespace falx::runtime {

/// A program's struct as this library knows it: members that the program's headers lacked are zero.
/// It borrows whatever the struct refers to.
template <class T> class received {
public:
  explicit received(sycl::detail::sized_struct given) : whole_(given.data) {
    if (given.bytes == sizeof(T)) [[likely]]
      return;
    if (given.bytes > sizeof(T))
      fail(errc::feature_not_supported,
           "the program was built with a later Falx than this library; install that release");
    whole_ = std::memcpy(std::memset(padded_, 0, sizeof padded_), given.data, given.bytes);
  }
  received(const received&) = delete;
  received& operator=(const received&) = delete;

  const T& operator*() const { return *static_cast<const T*>(whole_); }
  const T* operator->() const { return &**this; }

private:
  const void* whole_;
  alignas(T) std::byte padded_[sizeof(T)];
};

} // namespace falx::runtime
