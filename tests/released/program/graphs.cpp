// Command graphs: built, recorded, updated and profiled.
#include "parts.hpp"

#include <fstream>

namespace {

namespace graphs = sycl::ext::oneapi::experimental;
using graph = graphs::command_graph<>;

struct zero {
  int* values;
  void operator()(sycl::id<1> at) const { values[at] = 0; }
};

struct increase {
  int* values;
  int amount;
  void operator()(sycl::id<1> at) const { values[at] += amount; }
};

template <class Graph, class Choices> void check_building(sycl::queue& queue, int* values) {
  CHECK(Graph(queue).get_id() != Graph(queue.get_device()).get_id());
  Graph built(queue.get_context(), queue.get_device());
  CHECK(built.empty());
  graphs::dynamic_parameter<int> amount(1);
  const graphs::node clear =
      built.add([&](sycl::handler& group) { group.parallel_for(4, zero{values}); });
  graphs::node add = built.add(
      [&](sycl::handler& group) {
        group.set_arg(1, amount);
        group.parallel_for(2, increase{values, 0});
      },
      after_elsewhere(clear));
  const auto adding = [&](int more) {
    return [=](sycl::handler& group) { group.parallel_for(1, increase{values, more}); };
  };
  Choices choices(built, {adding(10), adding(20)});
  const graphs::node chosen = built.add(choices, graphs::property::node::depends_on(clear, add));
  const graphs::node end = built.add();
  built.make_edge(chosen, end);
  CHECK(built.get_nodes().size() == 4 && built.get_root_nodes() == std::vector{clear});
  CHECK(add.get_predecessors() == std::vector{clear} &&
        chosen.get_successors() == std::vector{end});
  CHECK(add.get_type() == graphs::node_type::kernel);
  const graphs::property::node::depends_on listed(clear, add);
  CHECK(listed.get_dependencies().at(1) == add);

  auto runnable = built.finalize(graphs::property::graph::updatable());
  const auto gives = [&](int first, int last) {
    queue.ext_oneapi_graph(runnable).wait();
    return values[0] == first && values[3] == last;
  };
  CHECK(gives(11, 0));
  amount.update(2);
  add.update_range(sycl::range(4));
  runnable.update(add);
  CHECK(gives(12, 2));
  choices.set_active_index(1);
  runnable.update({add, chosen});
  CHECK(choices.get_active_index() == 1 && gives(22, 2));
  amount.update(3);
  runnable.update(built);
  CHECK(gives(23, 3));

  built.print_graph("graph.dot");
  std::string word;
  CHECK(std::ifstream("graph.dot") >> word && word == "digraph");
  std::remove("graph.dot");
}

void check_recording(const sycl::device& device, int* values) {
  sycl::queue queue(device,
                    {sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
  graph recorded(queue);
  recorded.begin_recording(queue);
  CHECK(queue.ext_oneapi_get_state() == graphs::queue_state::recording &&
        queue.ext_oneapi_get_graph() == recorded);
  int* const own = static_cast<int*>(graphs::async_malloc(queue, sycl::usm::alloc::device, 16));
  queue.fill(own, 5, 4);
  const graphs::node add =
      graphs::node::get_node_from_event(queue.parallel_for(4, increase{own, 1}));
  queue.copy(own, values, 4);
  graphs::async_free(queue, own);
  recorded.end_recording(queue);
  recorded.begin_recording(std::vector{queue});
  recorded.end_recording(std::vector{queue});
  recorded.end_recording();
  CHECK(queue.ext_oneapi_get_state() == graphs::queue_state::executing);

  const auto runnable = recorded.finalize(graphs::property::graph::enable_profiling());
  const sycl::event ran = queue.ext_oneapi_graph(runnable);
  ran.wait();
  CHECK(values[3] == 6 && runnable.get_required_mem_size() >= 16);
  namespace times = sycl::info::event_profiling;
  const auto end = ran.ext_oneapi_get_profiling_info<times::command_end>(add);
  CHECK(ran.ext_oneapi_get_profiling_info<times::command_submit>(add) <= end &&
        ran.ext_oneapi_get_profiling_info<times::command_start>(add) <= end);

  void* memory = nullptr;
  queue.submit([&](sycl::handler& group) {
    memory = graphs::async_malloc(group, sycl::usm::alloc::device, 8);
  });
  CHECK(sycl::get_pointer_type(memory, queue.get_context()) == sycl::usm::alloc::device);
  queue.submit([&](sycl::handler& group) { graphs::async_free(group, memory); }).wait();
}

} // namespace

void check_graphs(sycl::queue& queue) {
  int* const values = sycl::malloc_shared<int>(4, queue);
  check_building<graph, graphs::dynamic_command_group>(queue, values);
  check_building<derived<graph>, derived<graphs::dynamic_command_group>>(queue, values);
  check_recording(queue.get_device(), values);
  sycl::free(values, queue);
}
