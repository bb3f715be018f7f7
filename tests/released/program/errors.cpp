// Exceptions: the runtime's, and the program's own on their way through the runtime.
#include "parts.hpp"

namespace {

struct own_error : std::runtime_error {
  own_error() : std::runtime_error("the program's own error") {}
};

template <class Action> bool throws_own(const Action& action) {
  try {
    action();
  } catch (const own_error& caught) {
    return std::string(caught.what()) == "the program's own error";
  }
  return false;
}

template <class Exception> void check_exceptions(const sycl::context& context) {
  const std::string text = "a message that is too long to be kept inline";
  const std::error_code code = sycl::errc::build;
  const std::error_category& category = sycl::sycl_category();
  const int value = code.value();
  CHECK(std::string(category.name()) == "sycl" && code.message() == "a kernel failed to build");

  const auto check = [&](const sycl::exception& made, const std::string& message, bool placed) {
    CHECK(made.code() == code && made.what() == message && made.has_context() == placed);
    if (placed) CHECK(made.get_context() == context);
  };
  check(Exception(code), code.message(), false);
  check(Exception(code, text), text, false);
  check(Exception(code, text.c_str()), text, false);
  check(Exception(value, category), code.message(), false);
  check(Exception(value, category, text), text, false);
  check(Exception(value, category, text.c_str()), text, false);
  check(Exception(context, code), code.message(), true);
  check(Exception(context, code, text), text, true);
  check(Exception(context, code, text.c_str()), text, true);
  check(Exception(context, value, category), code.message(), true);
  check(Exception(context, value, category, text), text, true);
  check(Exception(context, value, category, text.c_str()), text, true);

  const Exception original(context, code, text);
  Exception copy = original;
  check(copy, text, true);
  copy = Exception(EDOM, std::generic_category());
  CHECK(copy.code() == std::errc::argument_out_of_domain);
  CHECK_THROWS(invalid, copy.get_context());
}

void check_runtime_errors(sycl::queue& queue) {
  const auto bad_launch = [&] {
    queue.parallel_for<class uneven>(sycl::nd_range<1>(10, 3), [](sycl::nd_item<1>) {});
  };
  CHECK_THROWS(nd_range, bad_launch());
  CHECK(caught_elsewhere(bad_launch) == static_cast<int>(sycl::errc::nd_range));
  CHECK_THROWS(event, throw_elsewhere(queue.get_context()));
  CHECK_THROWS(invalid, queue.get_property<sycl::property::queue::enable_profiling>());

  std::exception_ptr kept;
  try {
    bad_launch();
  } catch (const std::exception& failure) {
    CHECK(dynamic_cast<const sycl::exception*>(&failure));
    kept = std::current_exception();
  }
  CHECK_THROWS(nd_range, std::rethrow_exception(kept));

  int attempts = 0;
  queue.submit(
      [&](sycl::handler& group) {
        if (++attempts == 1) group.memset(nullptr, 0, 1);
      },
      sycl::queue(queue.get_device()));
  CHECK(attempts == 2);
}

void check_own_errors(const sycl::device& device) {
  const auto fail = [&](auto&&...) -> int { throw own_error(); };
  CHECK(throws_own([&] { sycl::device{fail}; }));
  {
    sycl::exception_list seen;
    sycl::queue queue(
        device,
        [&](sycl::exception_list errors) {
          seen = errors;
          std::rethrow_exception(*errors.begin());
        },
        sycl::property::queue::in_order());
    CHECK(throws_own([&] { queue.submit(fail); }));

    queue.submit([&](sycl::handler& group) { group.host_task([&] { fail(); }); });
    queue.submit([&](sycl::handler& group) {
      group.host_task([&] { throw_elsewhere(queue.get_context()); });
    });
    queue.submit([&](sycl::handler& group) { group.host_task([&] { sycl::free(&seen, queue); }); });
    queue.wait();
    CHECK(throws_own([&] { queue.throw_asynchronous(); }) && seen.size() == 3);
    CHECK_THROWS(event, std::rethrow_exception(seen.begin()[1]));
    CHECK_THROWS(invalid, std::rethrow_exception(seen.begin()[2]));
  }
  CHECK(std::uncaught_exceptions() == 0);
}

void check_handler_from_elsewhere(const sycl::device& device) {
  std::size_t count = 0;
  sycl::queue queue = queue_from_elsewhere(device, count);
  queue.submit([](sycl::handler& group) {
    group.host_task([] { throw sycl::exception(sycl::errc::kernel); });
  });
  queue.wait_and_throw();
  CHECK(count == 1);
}

} // namespace

void check_errors(sycl::queue& queue) {
  check_exceptions<sycl::exception>(queue.get_context());
  check_exceptions<derived<sycl::exception>>(queue.get_context());
  check_runtime_errors(queue);
  check_own_errors(queue.get_device());
  check_handler_from_elsewhere(queue.get_device());
}
