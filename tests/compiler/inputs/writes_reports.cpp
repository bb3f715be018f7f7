// Leaves its own name in a graph's picture, and in whatever the settings ask for.
#include <sycl/sycl.hpp>

int main() {
  namespace graphs = sycl::ext::oneapi::experimental;
  sycl::queue queue;
  int* slot = sycl::malloc_shared<int>(1, queue);
  graphs::command_graph graph{queue};
  graph.add([&](sycl::handler& h) { h.single_task([=] { *slot = 42; }); });
  graph.print_graph("graph.dot");
  queue.ext_oneapi_graph(graph.finalize()).wait();
  return *slot;
}
