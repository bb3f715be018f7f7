// What a node of sycl_ext_oneapi_graph costs: to replay, with and without profiling, and to build.
#include "chain.hpp"

#include <sycl/sycl.hpp>

#include <optional>

namespace micro {
namespace {

namespace ext = sycl::ext::oneapi::experimental;

std::optional<sycl::queue> in_order;

ext::command_graph<> record_chain(int length, int* counts) {
  ext::command_graph graph(in_order->get_context(), in_order->get_device());
  graph.begin_recording(*in_order);
  for (int node = 0; node < length; ++node)
    in_order->parallel_for(sycl::range<1>(tiny_items), [=](sycl::id<1> i) { counts[i] += 1; });
  graph.end_recording();
  return graph;
}

void replay(const char* name, const sycl::property_list& properties) {
  std::vector<int> result(tiny_items);
  int* counts = sycl::malloc_device<int>(tiny_items, *in_order);
  in_order->copy(result.data(), counts, tiny_items).wait();
  auto runnable = record_chain(chain_length, counts).finalize(properties);
  const timing time = timed(
      [&] {
        in_order->ext_oneapi_graph(runnable);
        in_order->wait_and_throw();
      },
      most_replays);
  in_order->copy(counts, result.data(), tiny_items).wait();
  report_chain(name, time, result);
  sycl::free(counts, *in_order);
}

void replays(const sizes&) {
  replay("graph_chain", {});
  replay("graph_profiled", ext::property::graph::enable_profiling{});
}

/// Recording, finalizing and destroying. Equal figures mean linear growth.
void builds(const sizes&) {
  int* counts = sycl::malloc_device<int>(tiny_items, *in_order);
  const auto build = [&](const char* name, int length) {
    report_latency(name, length, timed([&] { (void)record_chain(length, counts).finalize(); }),
                   true);
  };
  build("graph_build_1k", 1000);
  build("graph_build_10k", 10'000);
  build("graph_build_100k", 100'000);
  sycl::free(counts, *in_order);
}

void start(bool gpu) {
  in_order.emplace(gpu ? sycl::device(sycl::gpu_selector_v) : sycl::device(sycl::cpu_selector_v),
                   sycl::property::queue::in_order{});
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  const int status = run(argc, argv, {nullptr, start, {{"replay", replays}, {"build", builds}}});
  in_order.reset();
  return status;
}
