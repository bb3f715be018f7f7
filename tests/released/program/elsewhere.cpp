// What the other parts call, so that objects and errors pass between object files.
#include "parts.hpp"

SYCL_EXTERNAL int tripled(int value) { return 3 * value; }

void throw_elsewhere(const sycl::context& where) {
  throw sycl::exception(where, sycl::errc::event, std::string("from elsewhere"));
}

int caught_elsewhere(const std::function<void()>& action) {
  try {
    action();
  } catch (const sycl::exception& failure) {
    return failure.category() == sycl::sycl_category() ? failure.code().value() : -1;
  }
  return 0;
}

sycl::queue queue_from_elsewhere(const sycl::device& device, std::size_t& error_count) {
  return sycl::queue(device, [&](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors)
      error_count += caught_elsewhere([&] { std::rethrow_exception(error); }) != 0;
  });
}

std::vector<std::string> names_from_elsewhere(const std::vector<sycl::device>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const sycl::device& each : devices)
    names.push_back(each.get_info<sycl::info::device::name>());
  return names;
}

sycl::property_list after_elsewhere(const sycl::ext::oneapi::experimental::node& earlier) {
  return sycl::ext::oneapi::experimental::property::node::depends_on(earlier);
}
