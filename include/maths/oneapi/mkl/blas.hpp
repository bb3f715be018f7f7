// BLAS levels 1 to 3. Each function takes USM pointers or buffers, and gives an event.
#pragma once

#include <oneapi/mkl/detail/blas_functions.hpp>

namespace oneapi::mkl::blas {

namespace column_major = falx::maths::column_major;
namespace row_major = falx::maths::row_major;
using namespace column_major;

} // namespace oneapi::mkl::blas
