// One program that uses nearly all that the library exports, and checks what it gets. Its parts are
// separate objects, so that those of different releases can be linked together.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>

void check_devices(sycl::queue& queue);
void check_queries(sycl::queue& queue);
void check_commands(sycl::queue& queue);
void check_memory(sycl::queue& queue);
void check_kernels(sycl::queue& queue);
void check_bundles(sycl::queue& queue);
void check_graphs(sycl::queue& queue);
void check_errors(sycl::queue& queue);

// What the parts ask of each other, in elsewhere.cpp.
SYCL_EXTERNAL int tripled(int value);
[[noreturn]] void throw_elsewhere(const sycl::context& where);
/// The value of the code of the sycl::exception that `action` throws, or 0.
int caught_elsewhere(const std::function<void()>& action);
sycl::queue queue_from_elsewhere(const sycl::device& device, std::size_t& error_count);
std::vector<std::string> names_from_elsewhere(const std::vector<sycl::device>& devices);
sycl::property_list after_elsewhere(const sycl::ext::oneapi::experimental::node& earlier);

inline void check_at(bool holds, const char* file, int line) {
  if (holds) return;
  std::printf("FAILED at %s:%d\n", file, line);
  std::exit(1);
}

template <class Action> bool throws(sycl::errc code, const Action& action) {
  try {
    action();
  } catch (const sycl::exception& failure) {
    return failure.code() == code && std::strlen(failure.what()) != 0;
  }
  return false;
}

#define CHECK(...) check_at(static_cast<bool>(__VA_ARGS__), __FILE_NAME__, __LINE__)
#define CHECK_THROWS(code, ...) CHECK(throws(sycl::errc::code, [&] { (void)(__VA_ARGS__); }))

/// A constructor has one symbol for whole objects, and another for bases.
template <class Base> struct derived : Base {
  using Base::Base;
};
