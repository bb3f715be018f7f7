// Command buffers as native graphs.
#include "cuda/on_fake_gpu.hpp"

#include <algorithm>
#include <random>

namespace falx::test {
namespace {

using fake_cuda::count;
using points = std::vector<std::uint32_t>;

constexpr std::uint32_t stamping = abi::waits_in_code | abi::stamps_its_start;

class cuda_graph : public on_fake_gpu {
protected:
  void create(bool timed = false) {
    if (graph) ok(urCommandBufferReleaseExp(graph));
    const ur_exp_command_buffer_desc_t description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
                                                   nullptr, true, false, timed};
    ok(urCommandBufferCreateExp(context, devices[0], &description, &graph));
  }

  void TearDown() override {
    ok(urCommandBufferReleaseExp(graph));
    on_fake_gpu::TearDown();
  }

  /// Valid until the next call.
  ur_falx_command_t adding(int* to, int amount, std::uint32_t flags = abi::waits_in_code) {
    block_ = one_group(4);
    block_.flags = flags;
    closure_ = {to, amount};
    return {UR_FALX_COMMAND_KIND_KERNEL,
            0,
            kernel((flags & abi::stamps_its_start) != 0 ? "stamp_and_add" : "add"),
            &block_,
            &closure_,
            sizeof closure_};
  }

  static ur_falx_command_t copying(int* to, const int* from) {
    return {.kind = UR_FALX_COMMAND_KIND_COPY, .pDst = to, .pSrc = from, .width = 16, .height = 1};
  }

  std::uint32_t append(const ur_falx_command_t& command, const points& after = {}) {
    std::uint32_t point = 0;
    ok(urFalxCommandBufferAppend(graph, &command, after.size(), after.data(), &point));
    return point;
  }

  void replay(ur_queue_handle_t queue, ur_event_handle_t* done = nullptr) {
    ok(urEnqueueCommandBufferExp(queue, graph, 0, nullptr, done));
  }

  ur_exp_command_buffer_handle_t graph = nullptr;

private:
  abi::launch_block block_{};
  add_closure closure_{};
};

TEST_F(cuda_graph, copies_managed_memory_as_every_device_allows) {
  ur_queue_handle_t queue = make_queue();
  void* memory = nullptr;
  ok(urUSMSharedAlloc(context, devices[0], nullptr, nullptr, 32, &memory));
  int* const managed = static_cast<int*>(memory);
  int* const values = make_ints(4);
  create();
  const std::uint32_t there = append(copying(managed, values), {append(adding(values, 3))});
  append(copying(managed + 4, managed), {there});
  ok(urCommandBufferFinalizeExp(graph));
  replay(queue);
  EXPECT_EQ(read(queue, managed, 8), std::vector(8, 3));
}

TEST_F(cuda_graph, a_chain_is_one_launch_whose_kernels_overlap) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  create();
  for (points last; last.empty() || last[0] < 9;) last = {append(adding(values, 1), last)};
  append(adding(values, 100, 0), {9});
  ok(urCommandBufferFinalizeExp(graph));
  replay(queue);
  replay(queue);
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 220));
  EXPECT_EQ(count("cuGraphLaunch"), 2);
  EXPECT_EQ(count("cuLaunchKernelEx"), 0);
  EXPECT_EQ(count("dependent edges"), 9);
}

TEST_F(cuda_graph, each_node_keeps_its_own_large_closure) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  large_closure closure{{values, 1}};
  ur_falx_command_t command = adding(values, 0);
  command.hKernel = kernel("add_from_memory");
  command.pData = &closure;
  command.dataSize = sizeof closure;
  create();
  const std::uint32_t first = append(command);
  closure.amount = 10;
  append(command, {first});
  ok(urCommandBufferFinalizeExp(graph));
  replay(queue);
  closure.amount = 100;
  ok(urFalxCommandBufferUpdate(graph, first, &command));
  replay(queue);
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 121));
  EXPECT_EQ(count("cuGraphInstantiateWithFlags"), 1);
}

TEST_F(cuda_graph, code_stays_loaded_while_a_node_names_it) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  create();
  const std::uint32_t only = append(adding(values, 1));
  ok(urCommandBufferFinalizeExp(graph));
  for (int round = 0; round < 4; ++round) {
    release_code();
    replay(queue);
    const ur_falx_command_t with_new_code = adding(values, 1);
    ok(urFalxCommandBufferUpdate(graph, only, &with_new_code));
  }
  release_code();
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 4));
  EXPECT_EQ(count("cuModuleUnload"), 3) << "the first and the last are still named";
  create();
  EXPECT_EQ(count("cuModuleUnload"), 5);
}

TEST_F(cuda_graph, an_update_is_made_in_place_where_that_is_safe) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  create();
  const std::uint32_t first = append(adding(values, 1));
  const std::uint32_t second = append(adding(values, 10), {first});
  ok(urCommandBufferFinalizeExp(graph));
  const auto replay_with = [&](const ur_falx_command_t& command) {
    ok(urFalxCommandBufferUpdate(graph, second, &command));
    replay(queue);
    return count("cuGraphInstantiateWithFlags");
  };
  replay(queue);
  EXPECT_EQ(replay_with(adding(values, 100)), 1);
  EXPECT_EQ(replay_with(adding(values, 1000, 0)), 2) << "this kernel must not start early";
  std::vector<int> out(4);
  EXPECT_EQ(replay_with(copying(out.data(), values)), 3);
  ok(urQueueFinish(queue));
  EXPECT_EQ(out, std::vector(4, 1114));
}

TEST_F(cuda_graph, in_a_timed_chain_each_kernel_stamps_the_end_of_the_last) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  create(true);
  for (points last; last.empty() || last[0] < 4;)
    last = {append(adding(values, 1, stamping), last)};
  ok(urCommandBufferFinalizeExp(graph));
  const auto expect_times = [&] {
    ur_event_handle_t* done = new_event();
    replay(queue, done);
    ok(urQueueFinish(queue));
    std::array<ur_falx_interval_t, 5> times{};
    ok(urFalxEventGetCommandTimes(*done, 0, times.size(), times.data()));
    for (const ur_falx_interval_t& each : times) EXPECT_LT(each.start, each.end);
  };
  expect_times();
  EXPECT_EQ(count("dependent edges"), 6) << "only the first and the last stamps are kernels";

  for (const auto [flags, graphs] :
       {std::pair<std::uint32_t, int>(stamping, 1), {abi::waits_in_code, 2}}) {
    const ur_falx_command_t changed = adding(values, 10, flags);
    ok(urFalxCommandBufferUpdate(graph, 2, &changed));
    expect_times();
    EXPECT_EQ(count("cuGraphInstantiateWithFlags"), graphs);
  }
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 33));
}

TEST_F(cuda_graph, a_long_pattern_is_kept_and_an_earlier_download_is_seen) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  int* const filled = make_ints(33);
  std::vector<int> pattern(11, 7);
  std::vector<int> between(4);
  pattern[0] = 8;
  create();
  const std::uint32_t fill = append({.kind = UR_FALX_COMMAND_KIND_FILL,
                                     .pData = pattern.data(),
                                     .dataSize = 44,
                                     .pDst = filled,
                                     .width = 132,
                                     .height = 1});
  append(copying(filled, between.data()), {fill});
  ok(urCommandBufferFinalizeExp(graph));
  pattern.assign(11, 0);
  add(queue, values, 5);
  ok(urEnqueueUSMMemcpy(queue, false, between.data(), values, 16, 0, nullptr, nullptr));
  replay(queue);
  std::vector<int> expected(33, 7);
  std::fill_n(expected.begin(), 4, 5);
  expected[11] = expected[22] = 8;
  EXPECT_EQ(read(queue, filled, 33), expected);
}

TEST_F(cuda_graph, random_graphs_match_a_serial_model_and_times_respect_edges) {
  constexpr std::size_t cells = 5;
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::minstd_rand random(seed);
    ur_queue_handle_t queue = make_queue(seed % 2 * UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    int* const values = make_ints(4 * cells);
    std::vector<points> edges;
    std::vector<points> last_user(cells);
    std::vector<std::function<void(std::vector<int>&)>> model;
    create(true);
    for (std::uint32_t node = 0; node < 40; ++node) {
      const std::size_t to = random() % cells;
      const std::size_t from = random() % cells;
      points& after = edges.emplace_back(std::exchange(last_user[to], {node}));
      if (from != to)
        for (const std::uint32_t user : std::exchange(last_user[from], {node}))
          after.push_back(user);
      if (from == to) {
        append({UR_FALX_COMMAND_KIND_NOTHING}, after);
      } else if (random() % 3 == 0) {
        append(copying(values + 4 * to, values + 4 * from), after);
        model.emplace_back(
            [=](std::vector<int>& all) { std::copy_n(&all[4 * from], 4, &all[4 * to]); });
      } else {
        append(adding(values + 4 * to, node, node % 4 == 0 ? abi::waits_in_code : stamping), after);
        model.emplace_back(
            [=](std::vector<int>& all) { std::fill_n(&all[4 * to], 4, all[4 * to] + node); });
      }
    }
    ok(urCommandBufferFinalizeExp(graph));

    std::vector<int> expected(4 * cells);
    const std::array submissions{new_event(), new_event(), new_event()};
    for (ur_event_handle_t* done : submissions) {
      replay(queue, done);
      for (const auto& step : model) step(expected);
    }
    ok(urQueueFinish(queue));
    EXPECT_EQ(read(queue, values, 4 * cells), expected) << "seed " << seed;

    std::uint64_t previous_end = 0;
    for (ur_event_handle_t* done : submissions) {
      std::vector<ur_falx_interval_t> times(edges.size());
      ok(urFalxEventGetCommandTimes(*done, 0, times.size(), times.data()));
      const std::uint64_t floor = previous_end;
      for (std::size_t node = 0; node < times.size(); ++node) {
        EXPECT_TRUE(floor <= times[node].start && times[node].start <= times[node].end);
        for (const std::uint32_t earlier : edges[node])
          EXPECT_LE(times[earlier].end, times[node].start);
        previous_end = std::max(previous_end, times[node].end);
      }
      EXPECT_GT(previous_end, times.front().start);
    }
  }
}

} // namespace
} // namespace falx::test
