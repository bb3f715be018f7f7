// The shape of graphs, and the misuse that the extension names.
#include "graph/graphs.hpp"
#include "harness/process.hpp"

#include <fstream>

namespace {

using namespace falx::test;
using nodes = std::vector<ext::node>;

ext::node node_of(const sycl::event& recorded) { return ext::node::get_node_from_event(recorded); }

FALX_DEVICE_SUITE(graph_building);

TEST_P(graph_building, explicit_edges_are_kept_once_and_cycles_refused) {
  ASSERT_TRUE(device.has(sycl::aspect::ext_oneapi_graph));
  ext::command_graph graph(queue);
  const ext::node a = graph.add();
  const ext::node b = graph.add(after(a, a));
  const ext::node c = graph.add();
  graph.make_edge(c, a);
  graph.make_edge(c, a);
  const ext::node d = graph.add();
  const ext::node last = graph.add(ext::property::node::depends_on_all_leaves{});
  EXPECT_EQ(graph.get_nodes(), (nodes{a, b, c, d, last}));
  EXPECT_EQ(graph.get_root_nodes(), (nodes{c, d}));
  EXPECT_EQ(a.get_predecessors(), nodes{c});
  EXPECT_EQ(a.get_successors(), nodes{b});
  EXPECT_EQ(last.get_predecessors(), (nodes{b, d}));

  EXPECT_SYCL_ERROR(graph.make_edge(last, c), invalid, "cycle");
  EXPECT_SYCL_ERROR(graph.make_edge(a, a), invalid, "itself");
  EXPECT_SYCL_ERROR(graph.make_edge(a, ext::command_graph(queue).add()), invalid, "another graph");
  EXPECT_TRUE(c.get_predecessors().empty());

  ext::command_graph unchecked(queue, graph_property::no_cycle_check{});
  const ext::node first = unchecked.add();
  unchecked.make_edge(unchecked.add(after(first)), first);
  EXPECT_SYCL_ERROR(unchecked.finalize(), invalid, "cycle");
}

TEST_P(graph_building, recording_follows_events_barriers_and_queue_order) {
  int* value = shared<int>();
  sycl::queue ordered = in_order_like(queue);
  {
    ext::command_graph graph(queue);
    graph.begin_recording(queue);
    const sycl::event set = queue.memset(value, 0, 4);
    const ext::node fill = node_of(queue.fill(value, 1, 1));
    const ext::node barrier = node_of(queue.ext_oneapi_submit_barrier());
    const ext::node hint = node_of(queue.prefetch(value, 4));
    const ext::node copy = node_of(ordered.copy(value, value, 0, set));
    const ext::node kernel = node_of(ordered.single_task(affine{value, 1, 1}));
    EXPECT_EQ(ordered.ext_oneapi_get_graph(), graph);

    using type = ext::node_type;
    std::vector<type> types;
    for (const ext::node& each : graph.get_nodes()) types.push_back(each.get_type());
    EXPECT_EQ(types, (std::vector{type::memset, type::memfill, type::ext_oneapi_barrier,
                                  type::prefetch, type::memcpy, type::kernel}));
    EXPECT_EQ(barrier.get_predecessors(), (nodes{node_of(set), fill}));
    EXPECT_EQ(hint.get_predecessors(), nodes{barrier});
    EXPECT_EQ(copy.get_predecessors(), nodes{node_of(set)});
    EXPECT_EQ(kernel.get_predecessors(), nodes{copy});
  }
  EXPECT_EQ(queue.ext_oneapi_get_state(), ext::queue_state::executing);
  EXPECT_EQ(ordered.ext_oneapi_get_state(), ext::queue_state::executing);
  EXPECT_EQ(*value, 0);
}

TEST_P(graph_building, recording_refuses_what_needs_a_result) {
  int* value = shared<int>();
  const sycl::event outside = queue.memset(value, 0, 4);
  sycl::buffer<int> buffer(1);
  sycl::buffer<int> copied_back(value, 1);
  ext::command_graph graph(queue, graph_property::assume_buffer_outlives_graph{});
  ext::command_graph other(queue);
  graph.begin_recording(queue);
  const sycl::event recorded = queue.fill(sycl::accessor(buffer), 1);

  EXPECT_SYCL_ERROR(queue.wait(), invalid, "recording");
  EXPECT_SYCL_ERROR(recorded.wait(), invalid, "recorded");
  EXPECT_SYCL_ERROR(recorded.get_info<sycl::info::event::command_execution_status>(), invalid,
                    "recorded");
  EXPECT_SYCL_ERROR(queue.memset(value, 0, 4, outside), invalid, "own graph");
  EXPECT_SYCL_ERROR(queue.fill(sycl::accessor(copied_back), 1), invalid, "set_write_back");
  EXPECT_SYCL_ERROR(buffer.get_host_access(), invalid, "recorded");
  EXPECT_SYCL_ERROR(graph.add(), invalid, "recording");
  EXPECT_SYCL_ERROR(other.begin_recording(queue), invalid, "already");
  EXPECT_SYCL_ERROR(other.end_recording(queue), invalid, "another graph");
  graph.end_recording();

  EXPECT_SYCL_ERROR(queue.memset(value, 0, 4, recorded), invalid, "has ended");
  EXPECT_SYCL_ERROR(queue.ext_oneapi_get_graph(), invalid, "not recording");
  EXPECT_SYCL_ERROR(node_of(outside), invalid, "recording");
  EXPECT_SYCL_ERROR(other.add([&](sycl::handler& group) { group.fill(sycl::accessor(buffer), 1); }),
                    invalid, "assume_buffer_outlives_graph");
  sycl::queue stranger(sycl::context(device), device);
  EXPECT_SYCL_ERROR(graph.begin_recording(stranger), invalid, "own context");
  EXPECT_SYCL_ERROR(stranger.ext_oneapi_graph(graph.finalize()), invalid, "made for");
  EXPECT_EQ(graph.get_nodes().size(), 1U);
}

TEST_P(graph_building, updates_are_checked) {
  int* value = shared<int>();
  ext::command_graph graph(queue);
  ext::node kernel = graph.add(
      [=](sycl::handler& group) { group.parallel_for(1, [=](sycl::id<1>) { ++*value; }); });
  ext::node set = graph.add([=](sycl::handler& group) { group.memset(value, 0, 4); });
  auto runnable = graph.finalize(graph_property::updatable{});
  ext::dynamic_parameter parameter(graph, 1);
  const auto with_argument = [&](int index, const auto& argument) {
    return [=](sycl::handler& group) {
      group.set_arg(index, argument);
      group.single_task(affine{value, 1, 1});
    };
  };

  EXPECT_SYCL_ERROR(graph.finalize().update(kernel), invalid, "updatable");
  EXPECT_SYCL_ERROR(runnable.update(set), invalid, "memset node");
  EXPECT_SYCL_ERROR(runnable.update(graph.add()), invalid, "not part of");
  EXPECT_SYCL_ERROR(runnable.update(graph), invalid, "2 nodes");
  EXPECT_SYCL_ERROR(kernel.update_range(sycl::range(1, 1)), invalid, "dimensions");
  EXPECT_SYCL_ERROR(set.update_range(sycl::range(1)), invalid, "only a kernel");
  EXPECT_SYCL_ERROR(queue.submit(with_argument(1, parameter)), invalid, "command_graph::add");
  EXPECT_SYCL_ERROR(graph.add(with_argument(3, parameter)), kernel_argument, "3 captures");
  EXPECT_SYCL_ERROR(graph.add(with_argument(0, 1)), kernel_argument, "8 bytes");
  EXPECT_SYCL_ERROR(ext::dynamic_command_group(graph, {}), invalid, "at least one");
  EXPECT_SYCL_ERROR(ext::dynamic_command_group(graph, {[](sycl::handler&) {}}), invalid,
                    "only kernels");
}

TEST_P(graph_building, a_deep_graph_is_finalized_and_destroyed_without_recursion) {
  int* value = shared<int>();
  ext::command_graph graph(queue);
  ext::node first = graph.add(running({value, 1, 1}));
  for (int i = 0; i < 100'000; ++i) {
    const ext::node earlier = graph.add();
    graph.make_edge(earlier, first);
    first = earlier;
  }
  queue.ext_oneapi_graph(graph.finalize()).wait();
  EXPECT_EQ(*value, 1);
}

template <char Letter> struct tricky_name;

TEST_P(graph_building, print_graph_escapes_names_and_marks_the_critical_path) {
  const scratch_folder folder;
  const std::string path = folder.path() / "a graph.dot";
  const auto printed = [&](const ext::command_graph<>& graph) {
    graph.print_graph(path, true);
    std::ifstream file(path);
    return std::string(std::istreambuf_iterator(file), {});
  };
  ext::command_graph graph(queue);
  const ext::node start =
      graph.add([](sycl::handler& group) { group.single_task<tricky_name<'"'>>([] {}); });
  const ext::node quick = graph.add(after(start));
  const ext::node slow = graph.add(
      [](sycl::handler& group) { group.host_task([] { usleep(20'000); }); }, after(start));
  graph.add(after(quick, slow));

  EXPECT_PRED2(contains, printed(graph), R"(tricky_name<'\"'>)");
  EXPECT_FALSE(contains(printed(graph), "red"));
  queue.ext_oneapi_graph(graph.finalize(graph_property::enable_profiling{})).wait();
  for (const char* part :
       {" us\"", "n0 -> n1;", "n0 -> n2 [color=red", "n2 -> n3 [color=red", "n1 -> n3;"})
    EXPECT_PRED2(contains, printed(graph), part);
  EXPECT_SYCL_ERROR(graph.print_graph(folder.path() / "graph.png"), invalid, ".dot");
  EXPECT_SYCL_ERROR(graph.print_graph(folder.path() / "missing/graph.dot"), invalid,
                    "cannot write");
}

} // namespace
