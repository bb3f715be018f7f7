// The public headers, with each function that they mark FALX_RELEASED compiled into the library
// under the symbol that it had there.
#pragma once

#include "runtime/host_only.hpp"

#define FALX_RELEASED __attribute__((used)) FALX_API inline
#define FALX_RELEASED_OVERLOAD FALX_RELEASED

#include <sycl/ext/falx/device_report.hpp>
#include <sycl/sycl.hpp>
