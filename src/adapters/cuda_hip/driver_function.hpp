// A function of a driver's library, as an object that is called like it and throws where it fails.
#pragma once

#include "adapters/common/failure.hpp"
#include "support/shared_library.hpp"

namespace falx::adapter::cuda_hip {

/// The result of a function that the installed driver lacks. Success is 0.
inline constexpr int absent_function = -1;

/// A failure that names the call and the driver's error. The binding defines it.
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
    if (result != 0) [[unlikely]]
      throw call_failure(name, result);
  }

  void bind(const shared_library& library) {
    if (auto* found = library.find<int(Parameters...)>(name)) attempt = found;
  }

  const char* name;
  /// Returns the driver's result.
  int (*attempt)(Parameters...) = [](Parameters...) { return absent_function; };
};

} // namespace falx::adapter::cuda_hip
