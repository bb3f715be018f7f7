#include <sycl/detail/kernel_entry.hpp>

SYCL_EXTERNAL int leaf(int value);
SYCL_EXTERNAL int middle(int value) { return leaf(value) * 2; }
