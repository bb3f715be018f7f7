#include "maths/vendor_library.hpp"

#include "support/error.hpp"
#include "support/immortal.hpp"
#include "support/toolkits.hpp"

#include <oneapi/mkl/detail/library.hpp>
#include <sycl/exception.hpp>

namespace falx::maths {

vendor_library::vendor_library(std::initializer_list<const char*> files, const char* remedy) {
  for (const char* file : files)
    for (const std::string& path : {std::string(file), find_nvidia_library(file).value_or(file)})
      try {
        library_.emplace(path).keep_loaded();
        return;
      } catch (const error& cause) {
        if (obstacle_.empty()) obstacle_ = concat(cause.what(), ". ", remedy);
      }
}

void* vendor_library::find(const std::string& name) const {
  void* const found = library_ ? library_->find<void>(name.c_str()) : nullptr;
  if (!found)
    throw sycl::exception(sycl::errc::feature_not_supported,
                          "the installed maths library lacks " + name);
  return found;
}

void vendor_library::check_words(const std::string& name,
                                 std::span<const std::intptr_t> given) const {
  if (const int status = call(name, given); status != 0)
    throw sycl::exception(sycl::errc::runtime, concat(name, " failed with status ", status));
}

const vendor_library& openblas() {
  static immortal<vendor_library> only(
      vendor_library({"libopenblas.so.0"},
                     "Install OpenBLAS: libopenblas0 on Debian, or libopenblas from conda-forge"));
  return *only;
}

const vendor_library& cublas() {
  static immortal<vendor_library> only(
      vendor_library({"libcublas.so.13", "libcublas.so.12"},
                     "Install cuBLAS: NVIDIA's toolkit, or libcublas from conda-forge"));
  return *only;
}

const vendor_library& cufft() {
  static immortal<vendor_library> only(
      vendor_library({"libcufft.so.12", "libcufft.so.11"},
                     "Install cuFFT: NVIDIA's toolkit, or libcufft from conda-forge"));
  return *only;
}

const vendor_library& cuda_driver() {
  static immortal<vendor_library> only(vendor_library({"libcuda.so.1"}, "Install NVIDIA's driver"));
  return *only;
}

const char* obstacle_to(library_kind kind, sycl::backend which) noexcept {
  if (which == sycl::backend::cuda)
    return (kind == library_kind::blas ? cublas() : cufft()).obstacle();
  if (which == sycl::backend::native_cpu)
    return kind == library_kind::blas ? openblas().obstacle() : nullptr;
  return "Falx has BLAS and DFT only on its own CPU device and on NVIDIA GPUs";
}

} // namespace falx::maths
