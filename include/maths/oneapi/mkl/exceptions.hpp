#pragma once

#include <sycl/detail/export.hpp>

#include <exception>
#include <string>

namespace oneapi::mkl {

class FALX_API FALX_HOLDS_STD exception : public std::exception {
public:
  exception(const std::string& domain, const std::string& function, const std::string& cause = "")
      : message_("oneapi::mkl::" + domain + "::" + function + ": " + cause) {}
  const char* what() const noexcept override { return message_.c_str(); }

private:
  std::string message_;
};

#define FALX_EXCEPTION(name)                                                                       \
  class FALX_API FALX_HOLDS_STD name : public exception {                                          \
  public:                                                                                          \
    using exception::exception;                                                                    \
  };
FALX_EXCEPTION(unsupported_device)
FALX_EXCEPTION(host_bad_alloc)
FALX_EXCEPTION(device_bad_alloc)
FALX_EXCEPTION(unimplemented)
FALX_EXCEPTION(invalid_argument)
FALX_EXCEPTION(uninitialized)
FALX_EXCEPTION(computation_error)
FALX_EXCEPTION(batch_error)
FALX_EXCEPTION(library_not_found)
#undef FALX_EXCEPTION

} // namespace oneapi::mkl
