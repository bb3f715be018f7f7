// A vendor's library, opened at its first use.
#pragma once

#include "support/shared_library.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace falx::maths {

class vendor_library {
public:
  /// It tries the files in turn, on the linker's path and then in the usual folders.
  vendor_library(std::initializer_list<const char*> files, const char* remedy);

  /// Null, or why it did not open.
  const char* obstacle() const { return library_ ? nullptr : obstacle_.c_str(); }

  /// Throws sycl::exception if there is none.
  void* find(const std::string& name) const;

  /// Calls a function whose arguments are all integers or pointers.
  template <class Result = int>
  Result call(const std::string& name, std::span<const std::intptr_t> given) const {
    std::array<std::intptr_t, 24> words{};
    std::ranges::copy(given, words.begin());
    return std::apply(
        [function = find(name)](auto... each) {
          return reinterpret_cast<Result (*)(decltype(each)...)>(function)(each...);
        },
        words);
  }

  /// The same for a function that gives 0 on success. Any other status throws sycl::exception.
  void check_words(const std::string& name, std::span<const std::intptr_t> given) const;
  template <class... Arguments> void check(const std::string& name, Arguments... arguments) const {
    check_words(name, std::array{word(arguments)...});
  }

  template <class T> static std::intptr_t word(T value) {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<std::intptr_t>(value);
    else
      return static_cast<std::intptr_t>(value);
  }

private:
  std::optional<shared_library> library_;
  std::string obstacle_;
};

const vendor_library& openblas();
const vendor_library& cublas();
const vendor_library& cufft();
const vendor_library& cuda_driver();

/// Device memory that is freed when the stream's work so far has ended.
class stream_memory {
public:
  stream_memory(void* stream, std::size_t bytes) : stream_(stream) {
    cuda_driver().check("cuMemAllocAsync", &data_, bytes, stream);
  }
  stream_memory(const stream_memory&) = delete;
  stream_memory& operator=(const stream_memory&) = delete;
  ~stream_memory() {
    cuda_driver().call("cuMemFreeAsync",
                       std::array{vendor_library::word(data_), vendor_library::word(stream_)});
  }

  void* data() const { return data_; }

private:
  void* stream_;
  void* data_ = nullptr;
};

} // namespace falx::maths
