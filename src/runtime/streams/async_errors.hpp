#pragma once

#include "runtime/errors.hpp"

#include <atomic>
#include <mutex>

namespace falx::runtime {

/// The errors of a queue's commands, until the program asks for them. Any thread may use it.
class async_errors : public shared_object {
public:
  /// Without a handler, an error that is asked for ends the program.
  explicit async_errors(ref<error_sink> handler) : handler_(std::move(handler)) {}
  /// Warns of each error that nobody asked for.
  ~async_errors() override;

  /// Adds the exception that is being caught. The runtime cannot hold an exception_ptr: in a
  /// program on libc++, that library does the throwing, and libstdc++'s would misread what it
  /// threw.
  void add_current();
  void add(const sycl::exception& error);
  /// Passes the errors so far to the handler, each once.
  void deliver();

private:
  const ref<error_sink> handler_;
  std::mutex mutex_;
  std::vector<std::string> messages_;
  /// Empty without a handler.
  sycl::exception_list errors_;
  std::atomic<bool> any_{false};
};

} // namespace falx::runtime
