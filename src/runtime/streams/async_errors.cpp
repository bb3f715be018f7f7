#include "runtime/streams/async_errors.hpp"

#include "support/log.hpp"

#include <utility>

namespace falx::runtime {
namespace {

std::string current_message() {
  try {
    throw;
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

} // namespace

async_errors::~async_errors() {
  for (const std::string& message : messages_)
    log::warn("a queue ended with an error that wait_and_throw would have reported: ", message);
}

void async_errors::add_current() {
  const std::lock_guard lock(mutex_);
  messages_.push_back(current_message());
  if (handler_) handler_->append_current(errors_);
  any_ = true;
}

void async_errors::add(const sycl::exception& error) try {
  throw sycl::exception(error);
} catch (...) {
  add_current();
}

void async_errors::deliver() {
  if (!any_) return;
  std::unique_lock lock(mutex_);
  const std::vector<std::string> messages = std::exchange(messages_, {});
  const sycl::exception_list taken = std::exchange(errors_, {});
  any_ = false;
  lock.unlock();
  if (messages.empty()) return;
  if (handler_) {
    handler_->deliver(taken);
    return;
  }
  for (const std::string& message : messages)
    log::warn("asynchronous error, and the queue has no async_handler: ", message);
  std::terminate();
}

} // namespace falx::runtime
