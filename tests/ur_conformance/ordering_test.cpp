// Queues and events.

#include "ur_conformance/fixture.hpp"

#include <array>
#include <future>
#include <thread>

namespace falx::ur_conformance {
namespace {

constexpr std::size_t size = 1 << 18;
constexpr ur_queue_flags_t out_of_order = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;

owned_event fill(ur_queue_handle_t queue, void* memory, std::uint8_t value) {
  owned_event done;
  check(urEnqueueUSMFill(queue, memory, 1, &value, size, 0, nullptr, done.out()));
  return done;
}

FALX_ADAPTER_SUITE(ordering);

TEST_P(ordering, an_event_orders_work_across_queues) {
  const std::array queues{make_queue(0), make_queue(out_of_order), make_queue(out_of_order)};
  const std::array places{allocate(UR_USM_TYPE_DEVICE, size), allocate(UR_USM_TYPE_DEVICE, size)};
  std::vector<owned_event> events;
  events.push_back(fill(queues[0], places[0], 1));
  // Each step passes the value on and then spoils its source.
  for (std::size_t step = 0; step < 20; ++step) {
    owned_event copied;
    owned_event spoiled;
    check(urEnqueueUSMMemcpy(queues[step % 3], false, places[1 - step % 2], places[step % 2], size,
                             1, events.back().list(), copied.out()));
    const std::uint8_t zero = 0;
    check(urEnqueueUSMFill(queues[(step + 1) % 3], places[step % 2], 1, &zero, size, 1,
                           copied.list(), spoiled.out()));
    events.push_back(std::move(spoiled));
  }
  check(urEventWait(1, events.back().list()));
  EXPECT_TRUE(read(places[0], size) == bytes(size, 1));
  for (const owned_event& event : events)
    EXPECT_EQ(ask<ur_event_status_t>(urEventGetInfo, event, UR_EVENT_INFO_COMMAND_EXECUTION_STATUS),
              UR_EVENT_STATUS_COMPLETE);
}

TEST_P(ordering, a_barrier_orders_an_out_of_order_queue) {
  const owned_queue loose = make_queue(out_of_order);
  std::uint8_t* const memory = allocate(UR_USM_TYPE_DEVICE, size);
  for (std::uint8_t value = 1; value <= 10; ++value) {
    fill(loose, memory, value);
    check(urEnqueueEventsWaitWithBarrier(loose, 0, nullptr, nullptr));
  }
  check(urQueueFinish(loose));
  EXPECT_TRUE(read(memory, size) == bytes(size, 10));
}

TEST_P(ordering, a_marker_without_a_list_waits_for_all_earlier_work) {
  const owned_queue loose = make_queue(out_of_order);
  std::uint8_t* const memory = allocate(UR_USM_TYPE_DEVICE, 4 * size);
  for (std::size_t part = 0; part < 4; ++part) fill(loose, memory + part * size, 3);
  owned_event marker;
  check(urEnqueueEventsWait(loose, 0, nullptr, marker.out()));
  check(urEventWait(1, marker.list()));
  EXPECT_TRUE(read(memory, 4 * size) == bytes(4 * size, 3));
}

TEST_P(ordering, a_callback_runs_with_nobody_waiting) {
  std::promise<void> called;
  const owned_event event = fill(queue, allocate(UR_USM_TYPE_DEVICE, size), 1);
  const auto notify = [](ur_event_handle_t, ur_execution_info_t, void* promise) {
    std::promise<void>(std::move(*static_cast<std::promise<void>*>(promise))).set_value();
  };
  const std::future<void> outcome = called.get_future();
  check(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, notify, &called));
  check(urQueueFlush(queue));
  EXPECT_EQ(outcome.wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

TEST_P(ordering, times_follow_the_commands_and_need_a_profiling_queue) {
  const owned_queue timed = make_queue(UR_QUEUE_FLAG_PROFILING_ENABLE);
  std::uint8_t* const memory = allocate(UR_USM_TYPE_DEVICE, size);
  const owned_event first = fill(timed, memory, 1);
  const owned_event second = fill(timed, memory, 2);
  check(urQueueFinish(timed));
  const auto time = [](ur_event_handle_t event, ur_profiling_info_t moment) {
    return ask<std::uint64_t>(urEventGetProfilingInfo, event, moment);
  };
  EXPECT_LE(time(first, UR_PROFILING_INFO_COMMAND_SUBMIT),
            time(first, UR_PROFILING_INFO_COMMAND_START));
  EXPECT_LT(time(first, UR_PROFILING_INFO_COMMAND_START),
            time(first, UR_PROFILING_INFO_COMMAND_END));
  EXPECT_LE(time(first, UR_PROFILING_INFO_COMMAND_END),
            time(second, UR_PROFILING_INFO_COMMAND_START));

  std::uint64_t unknown = 0;
  EXPECT_EQ(urEventGetProfilingInfo(fill(queue, memory, 3), UR_PROFILING_INFO_COMMAND_END,
                                    sizeof unknown, &unknown, nullptr),
            UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_P(ordering, threads_share_a_queue) {
  constexpr std::size_t thread_count = 4;
  std::uint8_t* const memory = allocate(UR_USM_TYPE_DEVICE, thread_count * 64);
  std::vector<std::jthread> threads(thread_count);
  for (std::size_t index = 0; index < thread_count; ++index) {
    threads[index] = std::jthread([this, own = memory + index * 64] {
      for (std::uint8_t value = 0; value < 50; ++value) {
        check(urEnqueueUSMFill(queue, own, 1, &value, 64, 0, nullptr, nullptr));
        EXPECT_EQ(read(own, 64), bytes(64, value));
      }
    });
  }
}

} // namespace
} // namespace falx::ur_conformance
