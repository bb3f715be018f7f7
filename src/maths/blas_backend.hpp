// A library of BLAS routines, on one queue.
#pragma once

#include <oneapi/mkl/detail/library.hpp>

#include <memory>
#include <string>
#include <vector>

namespace falx::maths {

using operands = std::vector<operand>;

std::size_t bytes_of(number_type);

inline bool is_array(const operand& each) { return each.kind >= operand_kind::input; }

/// A scalar as its type holds it.
struct scalar_bytes {
  explicit scalar_bytes(const operand& value);
  alignas(16) std::byte bytes[16];
};

class blas_backend {
public:
  virtual ~blas_backend() = default;

  /// `routine` is as in "sgemv".
  virtual void run(const std::string& routine, const operands&) = 0;
  /// False, with nothing done, if the problems must be run one by one.
  virtual bool run_batch(const std::string& routine, const operands&, const blas_call&) = 0;
  /// The first pointers of a list in USM, as they are once the earlier work has ended.
  virtual std::vector<void*> read_list(const void* list, std::size_t count) = 0;
  /// Memory that lasts until the work of this object has ended.
  virtual void* scratch(std::size_t bytes) = 0;
};

std::unique_ptr<blas_backend> make_openblas();
std::unique_ptr<blas_backend> make_cublas(const sycl::interop_handle&);

/// Where gemm has its operands.
namespace gemm_operand {
enum : std::size_t { transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc };
} // namespace gemm_operand

} // namespace falx::maths
