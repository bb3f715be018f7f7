// What the headers ask of libfalx_maths.so. Each call is column-major, on plain addresses. A struct
// is passed with its size, and grows at its end.
#pragma once

#include <sycl/detail/boundary.hpp>
#include <sycl/interop_handle.hpp>

#include <cstdint>

namespace falx::maths {

enum class number_type : std::int32_t {
  float32,
  float64,
  complex32,
  complex64,
  float16,
  bfloat16,
  int8,
  int32,
  int64
};

enum class operand_kind : std::int32_t {
  integer,
  transpose,
  uplo,
  diag,
  side,
  scalar,
  input,
  output
};

struct operand {
  operand_kind kind;
  number_type type;
  /// An integer, or the value of an option.
  std::int64_t value;
  double real;
  double imaginary;
  void* data;
  /// The elements from one problem of a batch to the next.
  std::int64_t stride;
  /// If not zero, the routine is to see the conjugates of so many elements, `step` apart.
  std::int64_t conjugated;
  std::int64_t step;
};

struct blas_call {
  /// BLAS's name, with % for the letter of the type. With complex types, ^ stands for "sc" or "dz",
  /// and & for "cs" or "zd".
  const char* routine;
  number_type type;
  sycl::detail::sized_struct first_operand;
  std::size_t operand_count;
  std::int64_t batch;
  /// Each array is a list, on the device, of the batch's pointers.
  bool has_pointer_lists;
};

enum class library_kind : std::int32_t { blas, fft };

/// Null, or why the back end cannot run such calls.
FALX_API const char* obstacle_to(library_kind, sycl::backend) noexcept;

/// From a host task for the CPU, and from a native command for a GPU. Throws sycl::exception.
FALX_API void run_blas(const sycl::interop_handle&, sycl::detail::sized_struct call);

/// Where the elements of a batch of arrays lie. The first stride is an offset.
struct dft_layout {
  std::int64_t strides[4];
  std::int64_t distance;
};

/// In one direction. Each layout counts the elements of its own side, real or complex.
struct transform {
  bool is_double;
  bool is_real;
  bool is_forward;
  std::int32_t rank;
  std::int64_t lengths[3];
  std::int64_t batch;
  dft_layout from;
  dft_layout to;
};

struct dft_plan : sycl::detail::shared_object {
  /// As for run_blas.
  virtual void run(const sycl::interop_handle&, void* from, void* to) = 0;
};

/// Null if the back end's library cannot take the layouts.
FALX_API sycl::detail::ref<dft_plan> plan_dft(sycl::backend, sycl::detail::sized_struct transform);

} // namespace falx::maths
