#include "cpu_adapter/on_cpu.hpp"

#include <algorithm>
#include <random>

namespace {

using words = std::vector<std::uint32_t>;

class command_buffers : public on_cpu {
protected:
  void create(bool profiling = false) {
    if (graph) EXPECT_UR(urCommandBufferReleaseExp(graph));
    const ur_exp_command_buffer_desc_t description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
                                                   nullptr, true, false, profiling};
    ASSERT_UR(urCommandBufferCreateExp(context, device, &description, &graph));
  }

  void TearDown() override {
    EXPECT_UR(urCommandBufferReleaseExp(graph));
    on_cpu::TearDown();
  }

  /// Valid until the next call.
  ur_falx_command_t scaling(words& data, std::uint32_t addend) {
    block_ = range_of(data.size());
    closure_ = {data.data(), addend};
    return {UR_FALX_COMMAND_KIND_KERNEL, 0, scale, &block_, &closure_, sizeof closure_};
  }

  std::uint32_t append(const ur_falx_command_t& command, const words& after = {}) {
    std::uint32_t point = 0;
    EXPECT_UR(urFalxCommandBufferAppend(graph, &command, after.size(), after.data(), &point));
    return point;
  }

  void replay() {
    ASSERT_UR(urEnqueueCommandBufferExp(queue, graph, 0, {}, {}));
    ASSERT_UR(urQueueFinish(queue));
  }

  static std::uint64_t time_of(ur_event_handle_t event, ur_profiling_info_t moment) {
    std::uint64_t time = 0;
    EXPECT_UR(urEventGetProfilingInfo(event, moment, sizeof time, &time, nullptr));
    return time;
  }

  ur_exp_command_buffer_handle_t graph = nullptr;

private:
  falx::abi::launch_block block_{};
  closure closure_{};
};

TEST_F(command_buffers, random_graphs_match_a_serial_model_and_times_respect_edges) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    std::vector<words> arrays(6, words(seed % 2 ? 30 : 20'000));
    std::vector<words> edges;
    std::vector<std::pair<std::size_t, std::size_t>> accesses;
    std::vector<words> last_user(arrays.size());
    create(true);
    for (std::uint32_t node = 0; node < 40; ++node) {
      const auto [to, from] = accesses.emplace_back(random() % 6, random() % 18);
      words& after = edges.emplace_back(std::exchange(last_user[to], {node}));
      if (from >= arrays.size() || from == to) {
        append(scaling(arrays[to], node), after);
        continue;
      }
      for (const std::uint32_t user : std::exchange(last_user[from], {node})) after.push_back(user);
      append({.kind = UR_FALX_COMMAND_KIND_COPY,
              .pDst = arrays[to].data(),
              .pSrc = arrays[from].data(),
              .width = arrays[to].size() * 4,
              .height = 1},
             after);
    }
    ASSERT_UR(urCommandBufferFinalizeExp(graph));

    words model(arrays.size());
    std::vector<ur_event_handle_t> events(3);
    for (ur_event_handle_t& event : events) {
      ASSERT_UR(urEnqueueCommandBufferExp(queue, graph, 0, {}, &event));
      for (std::uint32_t node = 0; const auto [to, from] : accesses) {
        model[to] = from >= model.size() || from == to ? model[to] * 3 + node : model[from];
        ++node;
      }
    }
    std::uint64_t previous_end = 0;
    for (ur_event_handle_t event : events) {
      std::vector<ur_falx_interval_t> times(edges.size());
      ASSERT_UR(urFalxEventGetCommandTimes(event, 0, times.size(), times.data()));
      const std::uint64_t start = time_of(event, UR_PROFILING_INFO_COMMAND_START);
      EXPECT_LE(std::max(previous_end, time_of(event, UR_PROFILING_INFO_COMMAND_SUBMIT)), start);
      previous_end = time_of(event, UR_PROFILING_INFO_COMMAND_END);
      for (std::size_t node = 0; node < times.size(); ++node) {
        const auto [began, ended] = times[node];
        EXPECT_TRUE(start <= began && began <= ended && ended <= previous_end);
        for (const std::uint32_t earlier : edges[node]) EXPECT_LE(times[earlier].end, began);
      }
      EXPECT_UR(urEventRelease(event));
    }
    for (std::size_t index = 0; index < arrays.size(); ++index)
      ASSERT_EQ(arrays[index], words(arrays[index].size(), model[index])) << "seed " << seed;
  }
}

TEST_F(command_buffers, a_hundred_thousand_levels_need_no_deep_stack) {
  words data(1);
  std::uint32_t expected = 0;
  create();
  for (std::uint32_t node = 0; node < 100'000; ++node) {
    append(scaling(data, node), node < 2 ? words(node) : words{node - 2, node - 1});
    expected = expected * 3 + node;
  }
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  replay();
  EXPECT_EQ(data[0], expected);
}

TEST_F(command_buffers, an_update_reaches_only_later_submissions) {
  words data(50'000);
  const std::uint32_t hundred = 100;
  create();
  append(scaling(data, 1));
  append(scaling(data, 2), {0});
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  ASSERT_UR(urEnqueueCommandBufferExp(queue, graph, 0, {}, {}));
  const ur_falx_command_t fill{.kind = UR_FALX_COMMAND_KIND_FILL,
                               .pData = &hundred,
                               .dataSize = 4,
                               .pDst = data.data(),
                               .width = 4,
                               .height = 25'000,
                               .dstPitch = 8};
  ASSERT_UR(urFalxCommandBufferUpdate(graph, 0, &fill));
  replay();
  EXPECT_EQ(words(data.end() - 2, data.end()), (words{302, 17}));
}

TEST_F(command_buffers, standard_launches_keep_their_arguments_until_updated) {
  words first(10), second(10);
  std::size_t offset = 0, size = 10;
  const std::uint32_t one = 1, seven = 7;
  ur_exp_command_buffer_command_handle_t launch = nullptr;
  create();
  ASSERT_UR(urKernelSetArgPointer(scale, 0, nullptr, first.data()));
  ASSERT_UR(urKernelSetArgValue(scale, 1, 4, nullptr, &one));
  ASSERT_UR(urCommandBufferAppendKernelLaunchExp(graph, scale, 1, &offset, &size, {}, 0, {}, 0, {},
                                                 0, {}, {}, {}, &launch));
  ASSERT_UR(urKernelSetArgValue(scale, 1, 4, nullptr, &seven));
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  replay();

  size = 3;
  const void* const address = second.data();
  const ur_exp_command_buffer_update_pointer_arg_desc_t pointer{.pNewPointerArg = &address};
  const ur_exp_command_buffer_update_kernel_launch_desc_t change{.hCommand = launch,
                                                                 .numNewPointerArgs = 1,
                                                                 .newWorkDim = 1,
                                                                 .pNewPointerArgList = &pointer,
                                                                 .pNewGlobalWorkSize = &size};
  ASSERT_UR(urCommandBufferUpdateKernelLaunchExp(graph, 1, &change));
  replay();
  EXPECT_EQ(first, words(10, 1));
  EXPECT_EQ(second, (words{1, 1, 1, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_F(command_buffers, submissions_to_two_queues_do_not_overlap) {
  words data(5000);
  std::uint32_t expected = 0;
  const ur_queue_properties_t profiling{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr,
                                        UR_QUEUE_FLAG_PROFILING_ENABLE};
  ur_queue_handle_t other = nullptr;
  ASSERT_UR(urQueueCreate(context, device, &profiling, &other));
  create();
  append(scaling(data, 1));
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  for (int round = 0; round < 200; ++round, expected = expected * 3 + 1)
    ASSERT_UR(urEnqueueCommandBufferExp(round % 2 ? other : queue, graph, 0, {}, {}));
  ASSERT_UR(urQueueFinish(other));
  EXPECT_UR(urQueueRelease(other));
  EXPECT_EQ(data, words(data.size(), expected));
}

TEST_F(command_buffers, refuse_misuse) {
  const ur_falx_command_t nothing{};
  const std::uint32_t later = 1;
  ur_event_handle_t event = nullptr;
  ur_falx_interval_t time{};
  create();
  append(nothing);
  EXPECT_EQ(urFalxCommandBufferAppend(graph, &nothing, 1, &later, {}),
            UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP);
  EXPECT_EQ(urEnqueueCommandBufferExp(queue, graph, 0, {}, {}), UR_RESULT_ERROR_INVALID_OPERATION);
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  EXPECT_EQ(urCommandBufferFinalizeExp(graph), UR_RESULT_ERROR_INVALID_OPERATION);
  EXPECT_EQ(urFalxCommandBufferAppend(graph, &nothing, 0, {}, {}),
            UR_RESULT_ERROR_INVALID_OPERATION);
  EXPECT_EQ(urFalxCommandBufferUpdate(graph, 1, &nothing),
            UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP);
  ASSERT_UR(urEnqueueCommandBufferExp(queue, graph, 0, {}, &event));
  EXPECT_EQ(urFalxEventGetCommandTimes(event, 0, 1, &time),
            UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE);
  EXPECT_UR(urEventRelease(event));
}

} // namespace
