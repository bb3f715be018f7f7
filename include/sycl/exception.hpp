#pragma once

#include <sycl/detail/handle.hpp>

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

namespace falx::runtime {
class context_impl;
} // namespace falx::runtime

namespace sycl {

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class context;

FALX_API const std::error_category& sycl_category() noexcept;

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

class FALX_API exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& message);
  exception(std::error_code code, const char* message);
  exception(std::error_code code);
  exception(int value, const std::error_category& category, const std::string& message);
  exception(int value, const std::error_category& category, const char* message);
  exception(int value, const std::error_category& category);

  exception(const context& where, std::error_code code, const std::string& message);
  exception(const context& where, std::error_code code, const char* message);
  exception(const context& where, std::error_code code);
  exception(const context& where, int value, const std::error_category& category,
            const std::string& message);
  exception(const context& where, int value, const std::error_category& category,
            const char* message);
  exception(const context& where, int value, const std::error_category& category);

  exception(const exception&) noexcept;
  exception& operator=(const exception&) noexcept;
  ~exception() override;

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;

  bool has_context() const noexcept { return static_cast<bool>(context_); }
  context get_context() const;

private:
  std::error_code code_;
  std::runtime_error message_; // a string that can be copied without throwing
  detail::ref<falx::runtime::context_impl> context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const std::exception_ptr*;
  using const_iterator = iterator;

  exception_list() = default;
  FALX_API exception_list(detail::from_impl_t, std::vector<std::exception_ptr> errors);

  size_type size() const { return end_ - begin_; }
  iterator begin() const { return begin_; }
  iterator end() const { return end_; }

private:
  // The runtime owns the vector, which spares every program its instantiation.
  detail::ref<detail::shared_object> storage_;
  iterator begin_ = nullptr;
  iterator end_ = nullptr;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// Throws sycl::exception, from a header at the cost of one call.
[[noreturn]] FALX_API void throw_exception(errc code, const char* message);

} // namespace detail
} // namespace sycl
