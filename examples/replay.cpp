// Records two kernels as a graph, and replays it. On a GPU that costs far less than launching each.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr std::size_t count = 1024;
  sycl::queue queue{sycl::property::queue::in_order{}};
  float* values = sycl::malloc_device<float>(count, queue);
  queue.fill(values, 0.F, count).wait();

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.parallel_for<class halve>(count, [=](sycl::id<1> i) { values[i] /= 2; });
  queue.parallel_for<class add_one>(count, [=](sycl::id<1> i) { values[i] += 1; });
  graph.end_recording();

  const auto step = graph.finalize();
  for (int repeat = 0; repeat < 100; ++repeat) queue.ext_oneapi_graph(step);

  float first = 0;
  queue.copy(values, &first, 1).wait();
  std::printf("x / 2 + 1 settles at %g\n", first);
  sycl::free(values, queue);
}
