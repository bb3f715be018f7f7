// Native work that a command adds to its queue runs in the command's place. No test has a kernel.
#include "harness/every_device.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <dlfcn.h>

#include <algorithm>

namespace {

/// Leaves every stream of an out-of-order queue with work that nothing has waited for. Event `n` is
/// that of filling cell `n` with 7.
std::vector<sycl::event> fill_independently(sycl::queue& queue, int* cells, int count) {
  std::vector<sycl::event> fills;
  fills.reserve(count);
  for (int index = 0; index < count; ++index) fills.push_back(queue.fill(cells + index, 7, 1));
  return fills;
}

template <sycl::backend Backend> void check_native_queue(const sycl::device& device) {
  constexpr int count = 4;
  sycl::queue queue(device);
  int* const cells = sycl::malloc_device<int>(count, queue);
  std::atomic<int> agreed = 0;
  const auto compare = [&](const sycl::interop_handle& interop) {
    agreed += interop.get_native_queue<Backend>() == sycl::get_native<Backend>(queue);
  };
  const bool has_native_commands = Backend == sycl::backend::cuda || Backend == sycl::backend::hip;
  const auto call = [&](sycl::handler& group) {
    if (has_native_commands)
      group.ext_codeplay_enqueue_native_command(compare);
    else
      group.host_task(compare);
  };
  sycl::ext::oneapi::experimental::command_graph graph(queue.get_context(), device);
  graph.add(call);
  auto executable = graph.finalize();

  for (const sycl::event& fill : fill_independently(queue, cells, count)) {
    queue.submit([&](sycl::handler& group) {
      group.depends_on(fill);
      call(group);
    });
    queue.ext_oneapi_graph(executable, fill);
    queue.submit([&](sycl::handler& group) {
      group.depends_on(fill);
      group.host_task(compare);
    });
  }
  queue.wait_and_throw();
  EXPECT_EQ(agreed, 3 * count);
  sycl::free(cells, queue);
}

TEST(across_devices, a_commands_native_queue_is_that_of_its_queue) {
  using sycl::backend;
  for (const sycl::device& device : sycl::device::get_devices()) {
    const backend own = device.get_backend();
    if (own == backend::native_cpu) check_native_queue<backend::native_cpu>(device);
    if (own == backend::cuda) check_native_queue<backend::cuda>(device);
    if (own == backend::hip) check_native_queue<backend::hip>(device);
    if (own == backend::opencl) check_native_queue<backend::opencl>(device);
    if (own == backend::ext_oneapi_level_zero)
      check_native_queue<backend::ext_oneapi_level_zero>(device);
  }
}

// As a BLAS library does, which binds its handle to the queue's stream once.
TEST(across_devices, native_work_on_a_stream_fetched_earlier_follows_its_dependencies) {
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  const auto gpu = std::find_if(devices.begin(), devices.end(), [](const sycl::device& each) {
    return each.get_backend() == sycl::backend::cuda;
  });
  if (gpu == devices.end()) GTEST_SKIP() << "it calls CUDA's driver";
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const auto copy = reinterpret_cast<int (*)(void*, const void*, std::size_t, void*)>(
      dlsym(driver, "cuMemcpyAsync"));

  constexpr int count = 4;
  sycl::queue queue(*gpu);
  const auto stream = sycl::get_native<sycl::backend::cuda>(queue);
  int* const cells = sycl::malloc_device<int>(2 * count, queue);
  queue.fill(cells, 0, 2 * count).wait();
  const std::vector<sycl::event> fills = fill_independently(queue, cells, count);
  for (int index = count - 1; index >= 0; --index) {
    const sycl::event copied = queue.submit([&](sycl::handler& group) {
      group.depends_on(fills[index]);
      group.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle&) {
        EXPECT_EQ(copy(cells + count + index, cells + index, sizeof(int), stream), 0);
      });
    });
    int found = 0;
    queue.copy(cells + count + index, &found, 1, copied).wait_and_throw();
    EXPECT_EQ(found, 7) << index;
  }
  queue.wait();
  sycl::free(cells, queue);
  dlclose(driver);
}

} // namespace
