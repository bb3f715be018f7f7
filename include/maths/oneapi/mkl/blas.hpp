// BLAS levels 1 to 3, and the extensions. Each function takes USM pointers or buffers, and gives an
// event.
#pragma once

#include <oneapi/mkl/detail/blas_functions.hpp>
#include <oneapi/mkl/detail/blas_kernels.hpp>

namespace falx::maths::column_major {
inline constexpr bool is_row_major = false;
#include <oneapi/mkl/detail/blas_extensions.inc>
} // namespace falx::maths::column_major

namespace falx::maths::row_major {
inline constexpr bool is_row_major = true;
#include <oneapi/mkl/detail/blas_extensions.inc>
} // namespace falx::maths::row_major

namespace oneapi::mkl::blas {

namespace column_major = falx::maths::column_major;
namespace row_major = falx::maths::row_major;
using namespace column_major;

} // namespace oneapi::mkl::blas
