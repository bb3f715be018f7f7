// What running a graph does, and when.
#include "graph/graphs.hpp"

#include <algorithm>
#include <future>
#include <random>

namespace {

using namespace falx::test;
using ints = std::vector<int>;
namespace moment = sycl::info::event_profiling;

FALX_DEVICE_SUITE(graph_replay);

TEST_P(graph_replay, graph_records_without_running_then_replays) {
  constexpr int count = 200;
  int* input = shared<int>(count);
  int* zeroed = shared<int>(count);
  int* filled = shared<int>(count);
  int* copied = shared<int>(count);
  int* total = shared<int>(count);
  std::fill_n(zeroed, count, 9);

  sycl::queue ordered = in_order_like(queue);
  ext::command_graph graph(ordered);
  graph.begin_recording(ordered);
  ordered.memset(zeroed, 0, count * sizeof(int));
  ordered.fill(filled, 6, count);
  ordered.copy(input, copied, count);
  for (const int weight : {2, 5})
    ordered.parallel_for(
        count, [=](sycl::id<1> i) { zeroed[i] = zeroed[i] * weight + copied[i] + filled[i]++; });
  ordered.parallel_for(count, [=](sycl::id<1> i) { total[i] += zeroed[i]; });
  graph.end_recording(ordered);
  auto runnable = graph.finalize();
  ordered.wait();
  EXPECT_EQ((ints{zeroed[0], filled[0], total[0]}), (ints{9, 0, 0}));

  ints expected(count);
  for (int round = 1; round <= 4; ++round) {
    ordered.parallel_for(count, [=](sycl::id<1> i) { input[i] = round * static_cast<int>(i); });
    ordered.ext_oneapi_graph(runnable);
    ordered.ext_oneapi_graph(runnable);
    ordered.wait_and_throw();
    for (int i = 0; i < count; ++i) expected[i] += 2 * ((round * i + 6) * 5 + round * i + 7);
    ASSERT_EQ(ints(total, total + count), expected);
  }
}

TEST_P(graph_replay, reductions_run_side_by_side_and_again) {
  int* sums = shared<int>(2);
  ext::command_graph graph(queue);
  for (int* sum : {sums, sums + 1})
    graph.add([=](sycl::handler& group) {
      group.parallel_for(50'000, sycl::reduction(sum, sycl::plus<>()),
                         [](sycl::id<1>, auto& partial) { partial += 1; });
    });
  auto runnable = graph.finalize();
  for (int round = 0; round < 3; ++round) queue.ext_oneapi_graph(runnable);
  queue.wait_and_throw();
  EXPECT_EQ(ints(sums, sums + 2), (ints{150'000, 150'000}));
}

TEST_P(graph_replay, an_update_leaves_earlier_submissions_alone_even_held_ones) {
  int* values = shared<int>(2);
  ext::command_graph graph(queue);
  ext::dynamic_parameter target(graph, values);
  ext::dynamic_parameter digit(1);
  const ext::node node = graph.add([&](sycl::handler& group) {
    group.set_args(target, 10, digit);
    group.single_task(affine{});
  });
  auto runnable = graph.finalize(graph_property::updatable{});
  const auto run_with = [&](int value, const sycl::event& earlier = {}) {
    digit.update(value);
    runnable.update(node);
    queue.ext_oneapi_graph(runnable, earlier);
  };
  queue.ext_oneapi_graph(runnable);
  run_with(2);
  std::promise<void> gate;
  run_with(3, queue.submit([&](sycl::handler& group) {
    group.host_task([opened = gate.get_future()] { opened.wait(); });
  }));
  run_with(4);
  target.update(values + 1);
  run_with(5);
  gate.set_value();
  queue.wait_and_throw();
  EXPECT_EQ(ints(values, values + 2), (ints{1234, 5}));
}

TEST_P(graph_replay, ranges_kernels_and_accessors_can_be_updated) {
  int* counts = shared<int>(4);
  sycl::buffer<int> first(1);
  sycl::buffer<int> second(1);
  ext::command_graph graph(queue, graph_property::assume_buffer_outlives_graph{});
  ext::dynamic_command_group choices(
      graph,
      {[=](sycl::handler& group) { group.parallel_for(1, [=](sycl::id<1> i) { ++counts[i]; }); },
       running({counts, 10, 0})});
  ext::node chosen = graph.add(choices);
  const sycl::accessor placeholder(first);
  ext::dynamic_parameter target(graph, placeholder);
  const ext::node writer = graph.add(
      [&](sycl::handler& group) {
        group.require(target);
        group.set_arg(0, target);
        group.single_task([placeholder, counts] { placeholder[0] = *counts; });
      },
      after(chosen));
  auto runnable = graph.finalize(graph_property::updatable{});

  chosen.update_range(sycl::range(3));
  runnable.update(chosen);
  queue.ext_oneapi_graph(runnable);
  choices.set_active_index(1);
  target.update(sycl::accessor(second));
  runnable.update({chosen, writer});
  queue.ext_oneapi_graph(runnable);
  EXPECT_EQ(second.get_host_access()[0], 10);
  EXPECT_EQ(first.get_host_access()[0], 1);
  EXPECT_EQ(ints(counts, counts + 4), (ints{10, 1, 1, 0}));
}

TEST_P(graph_replay, a_whole_graph_update_takes_kernels_and_host_tasks) {
  int* value = shared<int>();
  const auto make = [&](int digit) {
    ext::command_graph graph(queue);
    const ext::node kernel = graph.add(running({value, 10, digit}));
    graph.add([=](sycl::handler& group) { group.host_task(affine{value, 10, digit + 1}); },
              after(kernel));
    return graph;
  };
  auto runnable = make(1).finalize(graph_property::updatable{});
  queue.ext_oneapi_graph(runnable);
  runnable.update(make(3));
  queue.ext_oneapi_graph(runnable).wait();
  EXPECT_EQ(*value, 1234);
}

TEST_P(graph_replay, a_graph_owns_and_reuses_its_allocations) {
  int* results = shared<int>(2);
  sycl::queue ordered = in_order_like(queue);
  const auto round_trip = [&](int i) {
    int* temporary = static_cast<int*>(ext::async_malloc(ordered, sycl::usm::alloc::device, 4096));
    ordered.fill(temporary, i + 5, 1024);
    ordered.copy(temporary + 1023, results + i, 1);
    ext::async_free(ordered, temporary);
    return temporary;
  };
  {
    ext::command_graph graph(ordered);
    graph.begin_recording(ordered);
    round_trip(0);
    round_trip(1);
    EXPECT_SYCL_ERROR(ext::async_malloc(ordered, sycl::usm::alloc::host, 4), invalid,
                      "device memory");
    graph.end_recording();
    auto runnable = graph.finalize();
    EXPECT_EQ(runnable.get_required_mem_size(), 4096U);
    EXPECT_SYCL_ERROR(graph.finalize(), invalid, "one executable");
    EXPECT_SYCL_ERROR(ext::command_graph(queue).add(
                          [&](sycl::handler& group) { group.ext_oneapi_graph(runnable); }),
                      invalid, "sub-graph");
    ordered.ext_oneapi_graph(runnable);
  }
  ordered.wait_and_throw();
  EXPECT_EQ(ints(results, results + 2), (ints{5, 6}));

  const int* freed = round_trip(0);
  ordered.wait_and_throw();
  EXPECT_EQ(sycl::get_pointer_type(freed, ordered.get_context()), sycl::usm::alloc::unknown);
}

void expect_ordered_times(const sycl::event& run, const ext::command_graph<>& graph) {
  std::uint64_t first = ~std::uint64_t{0};
  std::uint64_t last = 0;
  for (const ext::node& node : graph.get_nodes()) {
    const auto start = run.ext_oneapi_get_profiling_info<moment::command_start>(node);
    const auto end = run.ext_oneapi_get_profiling_info<moment::command_end>(node);
    EXPECT_EQ(run.ext_oneapi_get_profiling_info<moment::command_submit>(node),
              run.get_profiling_info<moment::command_submit>());
    EXPECT_LE(start, end);
    for (const ext::node& earlier : node.get_predecessors())
      EXPECT_LE(run.ext_oneapi_get_profiling_info<moment::command_end>(earlier), start);
    first = std::min(first, start);
    last = std::max(last, end);
  }
  EXPECT_LE(run.get_profiling_info<moment::command_submit>(), first);
  EXPECT_EQ(run.get_profiling_info<moment::command_start>(), first);
  EXPECT_EQ(run.get_profiling_info<moment::command_end>(), last);
}

TEST_P(graph_replay, each_submission_keeps_the_times_of_every_node) {
  int* value = shared<int>(1 << 20);
  ext::command_graph child(queue);
  const ext::node nap =
      child.add([](sycl::handler& group) { group.host_task([] { usleep(5000); }); });
  ext::command_graph graph(queue);
  const ext::node fill = graph.add([=](sycl::handler& group) { group.fill(value, 1, 1 << 20); });
  const ext::node nested = graph.add(
      [&](sycl::handler& group) { group.ext_oneapi_graph(child.finalize()); }, after(fill));
  graph.add(running({value, 2, 0}), after(nested, graph.add()));

  sycl::queue timed(queue.get_context(), device, sycl::property::queue::enable_profiling{});
  auto plain = graph.finalize();
  const std::vector runs{timed.ext_oneapi_graph(plain), timed.ext_oneapi_graph(plain)};
  timed.wait();
  for (const sycl::event& run :
       {runs[0], runs[1],
        queue.ext_oneapi_graph(graph.finalize(graph_property::enable_profiling{}))}) {
    expect_ordered_times(run, graph);
    const auto duration = [&](const ext::node& node) {
      return run.ext_oneapi_get_profiling_info<moment::command_end>(node) -
             run.ext_oneapi_get_profiling_info<moment::command_start>(node);
    };
    EXPECT_GT(duration(fill), 0U);
    EXPECT_GE(duration(nap), 4'000'000U);
    EXPECT_GE(duration(nested), duration(nap));
  }
  EXPECT_LT(runs[0].ext_oneapi_get_profiling_info<moment::command_end>(fill),
            runs[1].ext_oneapi_get_profiling_info<moment::command_start>(fill));

  const auto start_in = [](const sycl::event& run, const ext::node& node) {
    return run.ext_oneapi_get_profiling_info<moment::command_start>(node);
  };
  EXPECT_SYCL_ERROR(start_in(runs[0], ext::command_graph(queue).add()), invalid, "not part of");
  EXPECT_SYCL_ERROR(start_in(timed.memset(value, 0, 0), fill), invalid, "graph's submission");
  EXPECT_SYCL_ERROR(start_in(queue.ext_oneapi_graph(plain), fill), invalid, "enable_profiling");
}

/// Random commands on a few buffers, ordered by nothing but their accessors.
class random_program {
public:
  static constexpr std::size_t size = 64;

  random_program(unsigned seed, bool with_kernels) : seed_(seed), kinds_(with_kernels ? 6 : 4) {
    for (int i = 0; i < 4; ++i) {
      const ints initial(size, i);
      buffers_.emplace_back(initial.begin(), initial.end());
    }
  }

  /// Commands `first` to `last`.
  void submit(sycl::queue& queue, int first, int last) {
    for (int step = first; step < last; ++step) {
      std::mt19937 random(seed_ * 1000 + step);
      const std::size_t source = random() % 4;
      const std::size_t target = (source + 1 + random() % 3) % 4;
      const sycl::range count(1 + random() % size);
      const sycl::id offset(random() % (size - count[0] + 1));
      const auto mix = [=](int to, int from) { return (to * 3 + from + step) % 1009; };
      queue.submit([&](sycl::handler& group) {
        const auto kind = random() % kinds_;
        if (kind == 0) {
          const sycl::accessor from(buffers_[source], group, count, sycl::read_only_host_task);
          const sycl::accessor to(buffers_[target], group, count, offset,
                                  sycl::read_write_host_task);
          group.host_task(
              [=] { std::transform(to.begin(), to.end(), from.begin(), to.begin(), mix); });
          return;
        }
        const sycl::accessor from(buffers_[source], group, count, sycl::read_only);
        const sycl::accessor to(buffers_[target], group, count, offset);
        if (kind == 1)
          group.fill(to, step);
        else if (kind < 4)
          group.copy(from, to);
        else
          group.parallel_for(count, [=](sycl::id<1> i) { to[i] = mix(to[i], from[i]); });
      });
    }
  }

  ints contents() {
    ints all;
    for (sycl::buffer<int>& each : buffers_)
      std::ranges::copy(each.get_host_access(sycl::read_only), std::back_inserter(all));
    return all;
  }

private:
  unsigned seed_;
  unsigned kinds_;
  std::vector<sycl::buffer<int>> buffers_;
};

void compare_with_eager_submission(sycl::queue& queue, bool with_kernels) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    random_program eager(seed, with_kernels);
    random_program recorded(seed, with_kernels);
    ext::command_graph child(queue, graph_property::assume_buffer_outlives_graph{});
    child.begin_recording(queue);
    recorded.submit(queue, 10, 20);
    child.end_recording();
    ext::command_graph graph(queue, graph_property::assume_buffer_outlives_graph{});
    graph.begin_recording(queue);
    recorded.submit(queue, 0, 10);
    queue.ext_oneapi_graph(child.finalize());
    recorded.submit(queue, 20, 40);
    graph.end_recording();

    const bool timed = seed % 2 != 0;
    auto runnable = timed ? graph.finalize(graph_property::enable_profiling{}) : graph.finalize();
    sycl::event last;
    for (int round = 0; round < 3; ++round) {
      eager.submit(queue, 0, 43);
      last = queue.ext_oneapi_graph(runnable);
      recorded.submit(queue, 40, 43);
    }
    ASSERT_EQ(recorded.contents(), eager.contents()) << "seed " << seed;
    if (timed) expect_ordered_times(last, graph);
  }
}

TEST_P(graph_replay, random_graphs_match_eager_submission) {
  compare_with_eager_submission(queue, true);
}

TEST_P(graph_replay, random_graphs_without_kernels_match_eager_submission) {
  compare_with_eager_submission(queue, false);
}

} // namespace
