#include "runtime/platform/context_impl.hpp"
#include "support/immortal.hpp"

namespace sycl {
namespace {

class category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    switch (static_cast<errc>(value)) {
    case errc::success: return "success";
    case errc::runtime: return "runtime error";
    case errc::kernel: return "kernel error";
    case errc::accessor: return "accessor error";
    case errc::nd_range: return "invalid nd_range";
    case errc::event: return "event error";
    case errc::kernel_argument: return "invalid kernel argument";
    case errc::build: return "a kernel failed to build";
    case errc::invalid: return "invalid use of the SYCL API";
    case errc::memory_allocation: return "memory allocation failed";
    case errc::platform: return "platform error";
    case errc::profiling: return "profiling error";
    case errc::feature_not_supported: return "the device lacks the feature";
    case errc::kernel_not_supported: return "the device cannot run the kernel";
    case errc::backend_mismatch: return "objects of different back ends were mixed";
    }
    return falx::concat("SYCL error ", value);
  }
};

struct error_storage : detail::shared_object {
  explicit error_storage(std::vector<std::exception_ptr> errors) : errors(std::move(errors)) {}
  std::vector<std::exception_ptr> errors;
};

} // namespace

const std::error_category& sycl_category() noexcept {
  static falx::immortal<category> instance;
  return *instance;
}

exception::exception(std::error_code code, const std::string& message)
    : code_(code), message_(message) {} // NOLINT(bugprone-throw-keyword-missing)
exception::exception(std::error_code code, const char* message)
    : exception(code, std::string(message)) {}
exception::exception(std::error_code code) : exception(code, code.message()) {}
exception::exception(int value, const std::error_category& category, const std::string& message)
    : exception(std::error_code(value, category), message) {}
exception::exception(int value, const std::error_category& category, const char* message)
    : exception(std::error_code(value, category), message) {}
exception::exception(int value, const std::error_category& category)
    : exception(std::error_code(value, category)) {}

exception::exception(const context& where, std::error_code code, const std::string& message)
    : exception(code, message) {
  context_ = impl_of(where);
}
exception::exception(const context& where, std::error_code code, const char* message)
    : exception(where, code, std::string(message)) {}
exception::exception(const context& where, std::error_code code)
    : exception(where, code, code.message()) {}
exception::exception(const context& where, int value, const std::error_category& category,
                     const std::string& message)
    : exception(where, std::error_code(value, category), message) {}
exception::exception(const context& where, int value, const std::error_category& category,
                     const char* message)
    : exception(where, std::error_code(value, category), message) {}
exception::exception(const context& where, int value, const std::error_category& category)
    : exception(where, std::error_code(value, category)) {}

exception::exception(const exception&) noexcept = default;
exception& exception::operator=(const exception&) noexcept = default;
exception::~exception() = default;

const char* exception::what() const noexcept { return message_.what(); }

context exception::get_context() const {
  if (!context_) throw exception(errc::invalid, "the exception has no context");
  return {detail::from_impl, context_};
}

exception_list::exception_list(detail::from_impl_t, std::vector<std::exception_ptr> errors) {
  const auto storage = detail::make_ref<error_storage>(std::move(errors));
  storage_ = storage.get();
  begin_ = storage->errors.data();
  end_ = begin_ + storage->errors.size();
}

void detail::throw_exception(errc code, const char* message) { throw exception(code, message); }

} // namespace sycl
