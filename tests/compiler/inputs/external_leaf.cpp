#include <sycl/detail/kernel_entry.hpp>

SYCL_EXTERNAL int leaf(int value) { return value + 1; }
