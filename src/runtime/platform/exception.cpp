#include "runtime/platform/context_impl.hpp"
#include "support/immortal.hpp"

#include <sycl/detail/error_category.hpp>

namespace sycl {
namespace {

struct exception_cause final : detail::shared_object {
  explicit exception_cause(const char* text) : message(text) {}

  const std::string message;
  std::int32_t opencl_code = 0;
};

} // namespace

std::int32_t& detail::opencl_code_of(const exception& failure) noexcept {
  return static_cast<exception_cause&>(*failure.message_storage_).opencl_code;
}

const void* detail::library_category() noexcept {
  static falx::immortal<error_category> instance;
  return static_cast<const std::error_category*>(&*instance);
}

exception::exception(detail::from_impl_t, const context* where, int value, const void* category,
                     const char* message)
    : code_(value, *static_cast<const std::error_category*>(category)) {
  const auto copy = detail::make_ref<exception_cause>(message);
  message_storage_ = copy.get();
  message_ = copy->message.c_str();
  if (where) context_ = impl_of(*where);
}

exception::exception(const exception&) noexcept = default;
exception& exception::operator=(const exception&) noexcept = default;
exception::~exception() = default;

const char* exception::what() const noexcept { return message_; }

context exception::get_context() const {
  if (!context_) throw exception(errc::invalid, "the exception has no context");
  return {detail::from_impl, context_};
}

void detail::throw_exception(errc code, const char* message) { throw exception(code, message); }

} // namespace sycl
