// The built-in functions, for scalars, vec and marray, on the host and in kernels.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native_math.hpp>
#include <sycl/builtins/relational.hpp>
