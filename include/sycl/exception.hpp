#pragma once

#include <sycl/detail/boundary.hpp>

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#ifndef __GLIBCXX__
#include <sycl/detail/error_category.hpp>
#endif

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

namespace detail {
/// The library's own category, which is an error_category of libstdc++.
[[gnu::const]] FALX_API const void* library_category() noexcept;
} // namespace detail

#ifdef __GLIBCXX__
FALX_RELEASED const std::error_category& sycl_category() noexcept {
  return *static_cast<const std::error_category*>(detail::library_category());
}
#else
FALX_API FALX_USES_STD inline const std::error_category& sycl_category() noexcept {
  [[clang::no_destroy]] static const detail::error_category own;
  return own;
}
#endif

FALX_USES_STD inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

namespace detail {

// An exception holds the library's category for SYCL's codes, whichever side made it. These two
// translate to that and back.
#ifdef __GLIBCXX__
FALX_USES_STD inline const void* stored_category(const std::error_code& code) noexcept {
  return &code.category();
}
FALX_USES_STD inline const std::error_code& usable_code(const std::error_code& stored) noexcept {
  return stored;
}
#else
inline constexpr unsigned errc_limit = 64;

FALX_USES_STD inline const void* stored_category(const std::error_code& code) noexcept {
  const bool of_sycl =
      code.category() == sycl_category() && static_cast<unsigned>(code.value()) < errc_limit;
  return of_sycl ? library_category() : &code.category();
}
FALX_USES_STD inline const std::error_code& usable_code(const std::error_code& stored) noexcept {
  if (&stored.category() != library_category()) return stored;
  static const struct table {
    table() noexcept {
      for (unsigned value = 0; value < errc_limit; ++value) codes[value] = static_cast<errc>(value);
    }
    std::error_code codes[errc_limit];
  } own;
  return own.codes[stored.value()];
}
#endif

} // namespace detail

class exception;

namespace detail {
/// Copies of an exception share it.
FALX_API std::int32_t& opencl_code_of(const exception& failure) noexcept;
} // namespace detail

class FALX_API exception : public virtual std::exception {
public:
  /// As under DPC++.
  template <class = void> FALX_USES_STD exception() : exception(errc::invalid) {}
  FALX_RELEASED exception(std::error_code code, const std::string& message)
      : exception(code, message.c_str()) {}
  FALX_RELEASED exception(std::error_code code, const char* message)
      : exception(detail::from_impl, nullptr, code.value(), detail::stored_category(code),
                  message) {}
  FALX_RELEASED exception(std::error_code code) : exception(code, code.message()) {}
  FALX_RELEASED exception(int value, const std::error_category& category,
                          const std::string& message)
      : exception(std::error_code(value, category), message) {}
  FALX_RELEASED exception(int value, const std::error_category& category, const char* message)
      : exception(std::error_code(value, category), message) {}
  FALX_RELEASED exception(int value, const std::error_category& category)
      : exception(std::error_code(value, category)) {}

  FALX_RELEASED exception(const context& where, std::error_code code, const std::string& message)
      : exception(where, code, message.c_str()) {}
  FALX_RELEASED exception(const context& where, std::error_code code, const char* message)
      : exception(detail::from_impl, &where, code.value(), detail::stored_category(code), message) {
  }
  FALX_RELEASED exception(const context& where, std::error_code code)
      : exception(where, code, code.message()) {}
  FALX_RELEASED exception(const context& where, int value, const std::error_category& category,
                          const std::string& message)
      : exception(where, std::error_code(value, category), message) {}
  FALX_RELEASED exception(const context& where, int value, const std::error_category& category,
                          const char* message)
      : exception(where, std::error_code(value, category), message) {}
  FALX_RELEASED exception(const context& where, int value, const std::error_category& category)
      : exception(where, std::error_code(value, category)) {}

  exception(const exception&) noexcept;
  exception& operator=(const exception&) noexcept;
  ~exception() override;

  FALX_USES_STD const std::error_code& code() const noexcept { return detail::usable_code(code_); }
  FALX_USES_STD const std::error_category& category() const noexcept { return code().category(); }
  const char* what() const noexcept override;

  bool has_context() const noexcept { return static_cast<bool>(context_); }
  context get_context() const;

private:
  friend std::int32_t& detail::opencl_code_of(const exception& failure) noexcept;

  exception(detail::from_impl_t, const context* where, int value, const void* category,
            const char* message);

  std::error_code code_;
  static_assert(sizeof code_ == 2 * sizeof(void*), "an error_code is a number and an address");
  detail::ref<detail::shared_object> message_storage_;
  const char* message_;
  detail::ref<falx::runtime::context_impl> context_;
};

namespace detail {
template <class Handler> class FALX_USES_STD error_sink_of;
} // namespace detail

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const std::exception_ptr*;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const { return end_ - begin_; }
  iterator begin() const { return begin_; }
  iterator end() const { return end_; }

private:
  template <class> friend class detail::error_sink_of;

  detail::ref<detail::shared_object> storage_;
  iterator begin_ = nullptr;
  iterator end_ = nullptr;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// An async_handler. Only the program's own code can make an exception_ptr of its kind.
struct error_sink : shared_object {
  /// Appends the exception that is being caught to a list that only this sink has added to.
  virtual void append_current(exception_list& errors) = 0;
  virtual void deliver(const exception_list& errors) = 0;
};

template <class Handler> class error_sink_of final : public error_sink {
public:
  explicit error_sink_of(const Handler& handler) : handler_(handler) {}

  void append_current(exception_list& errors) override {
    // It depends on `Handler` so that a program with none does not instantiate it.
    using storage = kept<std::vector<std::conditional_t<true, std::exception_ptr, Handler>>>;
    if (!errors.storage_) errors.storage_ = new storage({});
    auto& all = static_cast<storage&>(*errors.storage_).value;
    all.push_back(std::current_exception());
    errors.begin_ = all.data();
    errors.end_ = all.data() + all.size();
  }
  void deliver(const exception_list& errors) override { handler_(errors); }

private:
  Handler handler_;
};

/// Null for an empty handler.
template <class Handler> FALX_USES_STD ref<error_sink> sink_of(const Handler& handler) {
  return handler ? new error_sink_of<Handler>(handler) : nullptr;
}

/// Throws sycl::exception, from a header at the cost of one call.
[[noreturn]] FALX_API void throw_exception(errc code, const char* message);

} // namespace detail
} // namespace sycl
