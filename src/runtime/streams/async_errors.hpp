#pragma once

#include "runtime/errors.hpp"

#include <atomic>
#include <mutex>

namespace falx::runtime {

/// The errors of a queue's commands, until the program asks for them. Any thread may use it.
class async_errors : public shared_object {
public:
  /// Without a handler, an error that is asked for ends the program.
  explicit async_errors(sycl::async_handler handler) : handler_(std::move(handler)) {}
  /// Warns of each error that nobody asked for.
  ~async_errors() override;

  void add(std::exception_ptr error);
  /// Passes the errors so far to the handler, each once.
  void deliver();

private:
  const sycl::async_handler handler_;
  std::mutex mutex_;
  std::vector<std::exception_ptr> errors_;
  std::atomic<bool> any_{false};
};

} // namespace falx::runtime
