// A SYCL program for another implementation to build. It prints its platform and "ok". With an
// argument it replays a graph too.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

class numbering;

namespace {

constexpr int count = 4096;
constexpr int sum_of_indices = count * (count - 1) / 2;
int failures = 0;

void expect(const char* what, long found, long wanted) {
  if (found == wanted) return;
  std::printf("%s gave %ld, not %ld\n", what, found, wanted);
  ++failures;
}

void use_usm(sycl::queue& queue) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  int* const on_device = sycl::malloc_device<int>(count, queue);
  sycl::event step = queue.copy(values.data(), on_device, count);
  step = queue.parallel_for(count, step, [=](sycl::id<1> at) { on_device[at] *= 3; });
  queue.copy(on_device, values.data(), count, step).wait();
  expect("USM", std::accumulate(values.begin(), values.end(), 0), 3 * sum_of_indices);
  sycl::free(on_device, queue);
}

void use_buffers(sycl::queue& queue) {
  sycl::buffer<int> numbers(count);
  sycl::buffer<int> total(1);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(numbers, group, sycl::write_only, sycl::no_init);
    group.parallel_for<numbering>(count, [=](sycl::id<1> at) { out[at] = at; });
  });
  numbers.get_host_access()[0] += 5;
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor in(numbers, group, sycl::read_only);
    const auto sum = sycl::reduction(total, group, sycl::plus<>(),
                                     sycl::property::reduction::initialize_to_identity());
    group.parallel_for(sycl::range(count), sum,
                       [=](sycl::id<1> at, auto& partial) { partial += in[at]; });
  });
  expect("a reduction of a buffer", sycl::host_accessor(total)[0], sum_of_indices + 5);

  const sycl::kernel_id id = sycl::get_kernel_id<numbering>();
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(
      queue.get_context(), {queue.get_device()}, {id});
  const auto limit =
      bundle.get_kernel(id).get_info<sycl::info::kernel_device_specific::work_group_size>(
          queue.get_device());
  expect("a kernel's work_group_size", limit >= 64, true);
}

#ifdef REPLAYS_GRAPH
void replay_graph(sycl::queue& queue) {
  int* const counter = sycl::malloc_shared<int>(1, queue);
  *counter = 0;
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.single_task(queue.single_task([=] { *counter += 1; }), [=] { *counter *= 2; });
  graph.end_recording();
  const auto ready = graph.finalize();
  for (int round = 0; round < 3; ++round) queue.ext_oneapi_graph(ready).wait();
  expect("a graph", *counter, 14);
  sycl::free(counter, queue);
}
#endif

} // namespace

int main([[maybe_unused]] int argc, char**) {
  sycl::queue queue;
  use_usm(queue);
  use_buffers(queue);
#ifdef REPLAYS_GRAPH
  if (argc > 1) replay_graph(queue);
#endif
  const auto platform = queue.get_device().get_platform().get_info<sycl::info::platform::name>();
  std::printf("%s: %s\n", platform.c_str(), failures == 0 ? "ok" : "wrong");
  return failures;
}
