// The header of SYCL 1.2.1, which SYCL 2020 keeps: the same API, also under ::cl::sycl.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl; // NOLINT(misc-unused-alias-decls): it is for the including program
} // namespace cl
