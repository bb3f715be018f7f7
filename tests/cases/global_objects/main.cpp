// Queues, buffers and USM that global objects own can be used and released after main returns.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <optional>

namespace {

constexpr int count = 300;
int written_back[count];
int right_in_usm = 0;

/// Constructed first, so destroyed last.
struct verdict {
  ~verdict() {
    int right_in_buffer = 0;
    for (int i = 0; i < count; ++i) right_in_buffer += written_back[i] == 5 - i;
    std::printf("%d right in USM, %d in the buffer\n", right_in_usm, right_in_buffer);
  }
} last;

/// Constructed before the first SYCL call, and filled in only later.
struct pool {
  std::optional<sycl::queue> queue;
  std::optional<sycl::buffer<int>> buffer;
  int* memory = nullptr;

  ~pool() {
    int copy[count] = {};
    queue->single_task([memory = memory] { --memory[0]; }).wait();
    queue->copy(memory, copy, count).wait();
    for (int i = 0; i < count; ++i) right_in_usm += copy[i] == i * i + (i != 0);
    sycl::free(memory, *queue);
  }
} early;

sycl::queue global_queue;

} // namespace

int main() {
  early.queue = global_queue;
  early.buffer.emplace(written_back, sycl::range<1>(count));
  int* memory = early.memory = sycl::malloc_device<int>(count, global_queue);
  global_queue.submit([&](sycl::handler& handler) {
    sycl::accessor out(*early.buffer, handler, sycl::write_only, sycl::no_init);
    handler.parallel_for(sycl::range<1>(count), [=](sycl::id<1> id) {
      const int i = id;
      memory[i] = i * i + 1;
      out[i] = 5 - i;
    });
  });
  global_queue.wait_and_throw();
}
