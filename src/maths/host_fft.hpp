#pragma once

#include <oneapi/mkl/detail/library.hpp>

namespace falx::maths {

/// On the calling thread. It reads each array whole before it writes, so the two may be the same.
void transform_on_host(const transform&, const void* from, void* to, double scale = 1);

} // namespace falx::maths
