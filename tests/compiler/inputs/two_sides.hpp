// Tests __SYCL_DEVICE_ONLY__ where the file that includes it, or its precompiled form, does not.
#pragma once

#include <sycl/sycl.hpp>

#if __SYCL_DEVICE_ONLY__
#include "device_side.hpp"
#else
inline int side() { return 1; }
#endif
