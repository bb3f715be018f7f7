// The functions of libcuda.so.1, as objects that are called like them and throw where they fail.
#pragma once

#include "adapters/common/failure.hpp"
#include "adapters/cuda/api.hpp"

namespace falx::adapter::cuda {

/// Loads the driver, binds the functions below and calls cuInit. Throws `unavailable`.
void start_driver();
/// As in 12040 for CUDA 12.4.
int driver_version();

/// A failure that names the call and the driver's error.
failure call_failure(const char* call, int result);

template <class... Parameters> struct driver_function {
  void operator()(Parameters... arguments) const { check(attempt(arguments...)); }

  /// Returns false for the one result that the caller expects besides success.
  bool unless(int expected, Parameters... arguments) const {
    const int result = attempt(arguments...);
    if (result == expected) return false;
    check(result);
    return true;
  }

  void check(int result) const {
    if (result != CUDA_SUCCESS) [[unlikely]]
      throw call_failure(name, result);
  }

  const char* name;
  /// Returns the driver's result. It stays as it is here if the driver lacks the function.
  int (*attempt)(Parameters...) = [](Parameters...) {
    return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
  };
};

#define FALX_DEFINE(name, ...) inline constinit driver_function<__VA_ARGS__> name{#name};
FALX_CUDA_FUNCTIONS(FALX_DEFINE)
#undef FALX_DEFINE

} // namespace falx::adapter::cuda
