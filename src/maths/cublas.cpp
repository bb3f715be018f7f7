// BLAS on NVIDIA GPUs. The numbers are those of cublas_api.h and library_types.h.
#include "maths/blas_backend.hpp"
#include "maths/vendor_library.hpp"
#include "support/immortal.hpp"

#include <sycl/exception.hpp>

#include <cmath>
#include <deque>
#include <map>
#include <mutex>

namespace falx::maths {
namespace {

constexpr int compute_32f = 68;
constexpr int compute_64f = 70;
constexpr int compute_32i = 72;
constexpr int default_algorithm = -1;

int data_type_of(number_type type) {
  constexpr int numbers[] = {0, 1, 4, 5, 2, 14, 3, 10, 24};
  return numbers[int(type)];
}

/// One for each context, kept to the end.
struct handle_table {
  std::mutex mutex;
  std::map<void*, void*> by_context;
};

handle_table& handles() {
  static immortal<handle_table> only;
  return *only;
}

class cublas_backend final : public blas_backend {
public:
  explicit cublas_backend(const sycl::interop_handle& native)
      : lock_(handles().mutex), stream_(native.get_native_queue<sycl::backend::cuda>()),
        handle_(handles().by_context[native.get_native_context<sycl::backend::cuda>()]) {
    if (!handle_) cublas().check("cublasCreate_v2", &handle_);
    cublas().check("cublasSetStream_v2", handle_, stream_);
  }

  void run(const std::string& routine, const operands& all) override {
    std::vector<std::intptr_t> words = words_of(all);
    // Its trmm writes to a matrix of its own, which may be the same.
    if (routine.ends_with("trmm"))
      words.insert(words.end(), {words[words.size() - 2], words.back()});
    cublas().check_words(name_of(routine) + (routine.starts_with('i') ? "_v2_64" : "_v2"), words);
  }

  bool run_batch(const std::string& routine, const operands& all, const blas_call& call) override {
    if (routine.ends_with("gemm")) {
      multiply(all, call);
    } else if (call.has_pointer_lists && (routine.ends_with("trsm") || routine.ends_with("gemv")) &&
               std::ranges::count(all, 0, &operand::conjugated) == std::ssize(all)) {
      std::vector<std::intptr_t> words = words_of(all);
      words.push_back(call.batch);
      cublas().check_words(name_of(routine) + "Batched", words);
    } else {
      return false;
    }
    return true;
  }

  std::vector<void*> read_list(const void* list, std::size_t count) override {
    std::vector<void*> copy(count);
    cuda_driver().check("cuMemcpyAsync", copy.data(), list, std::span(copy).size_bytes(), stream_);
    cuda_driver().check("cuStreamSynchronize", stream_);
    return copy;
  }

  void* scratch(std::size_t bytes) override { return blocks_.emplace_back(stream_, bytes).data(); }

private:
  static std::string name_of(const std::string& routine) {
    return "cublas" + std::string(1, char(routine.front() - 'a' + 'A')) + routine.substr(1);
  }

  /// It also says where scalars and results lie: a routine has the first or the second, never both.
  std::vector<std::intptr_t> words_of(const operands& all) {
    std::vector<std::intptr_t> words{vendor_library::word(handle_)};
    bool has_scalars = false;
    for (const operand& each : all) {
      has_scalars |= each.kind == operand_kind::scalar;
      switch (each.kind) {
      case operand_kind::scalar:
        words.push_back(vendor_library::word(+values_.emplace_back(each).bytes));
        break;
      case operand_kind::transpose: words.push_back(std::min<std::int64_t>(each.value, 2)); break;
      case operand_kind::uplo: words.push_back(1 - each.value); break;
      default: words.push_back(is_array(each) ? vendor_library::word(each.data) : each.value);
      }
    }
    cublas().check("cublasSetPointerMode_v2", handle_, !has_scalars);
    return words;
  }

  void multiply(operands all, const blas_call& call) {
    using namespace gemm_operand;
    const number_type sum = all[c].type;
    if (sum == number_type::int32)
      for (operand* each : {&all[alpha], &all[beta]}) {
        if (each->real != std::trunc(each->real))
          throw sycl::exception(sycl::errc::feature_not_supported,
                                "cuBLAS scales a product of integers only by integers");
        each->type = sum;
      }
    const std::vector<std::intptr_t> plain = words_of(all);
    const bool is_strided = !call.has_pointer_lists && call.batch > 1;
    std::vector<std::intptr_t> words{plain.front()};
    for (std::size_t index = 0; index < all.size(); ++index) {
      words.push_back(plain[index + 1]);
      if (is_array(all[index])) words.push_back(data_type_of(all[index].type));
      if (is_strided && index > 0 && is_array(all[index - 1]))
        words.push_back(all[index - 1].stride);
    }
    if (is_strided || call.has_pointer_lists) words.push_back(call.batch);
    const bool is_double = sum == number_type::float64 || sum == number_type::complex64;
    words.insert(words.end(), {sum == number_type::int32 ? compute_32i
                               : is_double               ? compute_64f
                                                         : compute_32f,
                               default_algorithm});
    cublas().check_words(is_strided               ? "cublasGemmStridedBatchedEx"
                         : call.has_pointer_lists ? "cublasGemmBatchedEx"
                                                  : "cublasGemmEx",
                         words);
  }

  std::lock_guard<std::mutex> lock_;
  void* stream_;
  void*& handle_;
  std::deque<scalar_bytes> values_;
  std::deque<stream_memory> blocks_;
};

} // namespace

std::unique_ptr<blas_backend> make_cublas(const sycl::interop_handle& native) {
  return std::make_unique<cublas_backend>(native);
}

} // namespace falx::maths
