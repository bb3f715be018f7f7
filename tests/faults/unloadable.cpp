// A library with a kernel and a device_global, for dlopen and dlclose.
#include <sycl/ext/oneapi/experimental/device_global.hpp>
#include <sycl/queue.hpp>

namespace {
sycl::ext::oneapi::experimental::device_global<int> calls;
} // namespace

/// Adds to `*total` how often it has run since the library was loaded.
extern "C" [[gnu::visibility("default")]] void add_calls(sycl::handler& group, int* total) {
  group.single_task([=] { *total += ++calls.get(); });
}
