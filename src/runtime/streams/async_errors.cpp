#include "runtime/streams/async_errors.hpp"

#include "support/log.hpp"

namespace falx::runtime {
namespace {

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

} // namespace

async_errors::~async_errors() {
  for (const std::exception_ptr& error : errors_)
    log::warn("a queue ended with an error that wait_and_throw would have reported: ",
              message_of(error));
}

void async_errors::add(std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  errors_.push_back(std::move(error));
  any_ = true;
}

void async_errors::deliver() {
  if (!any_) return;
  std::vector<std::exception_ptr> taken;
  {
    const std::lock_guard lock(mutex_);
    taken.swap(errors_);
    any_ = false;
  }
  if (taken.empty()) return;
  if (handler_) {
    handler_(sycl::exception_list(from_impl, std::move(taken)));
    return;
  }
  for (const std::exception_ptr& error : taken)
    log::warn("asynchronous error, and the queue has no async_handler: ", message_of(error));
  std::terminate();
}

} // namespace falx::runtime
