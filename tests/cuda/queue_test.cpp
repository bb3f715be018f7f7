// Order, events and their times.
#include "cuda/on_fake_gpu.hpp"

#include <algorithm>
#include <random>
#include <thread>

namespace falx::test {
namespace {

using fake_cuda::count;

class cuda_queue : public on_fake_gpu {};

constexpr ur_queue_flags_t out_of_order = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;

TEST_F(cuda_queue, no_event_is_recorded_unless_one_is_wanted) {
  ur_queue_handle_t queue = make_queue(UR_QUEUE_FLAG_PROFILING_ENABLE);
  int* const values = make_ints(4);
  for (int round = 0; round < 10; ++round) add(queue, values, 1);
  ok(urQueueFinish(queue));
  EXPECT_EQ(count("cuEventRecord"), 0);
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 10));
}

TEST_F(cuda_queue, driver_events_are_reused) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  for (int round = 0; round < 10; ++round) {
    ur_event_handle_t done = nullptr;
    add(queue, values, 1, {}, &done);
    ok(urEventRelease(done));
  }
  EXPECT_EQ(count("cuEventCreate"), 1);
}

TEST_F(cuda_queue, an_event_orders_two_queues_on_the_device) {
  ur_queue_handle_t second = make_queue();
  int* const values = make_ints(4);
  ur_event_handle_t* done = new_event();
  add(make_queue(), values, 1, {}, done);
  add(second, values, 2, {*done});
  EXPECT_EQ(count("host waits"), 0);
  EXPECT_EQ(read(second, values, 4), std::vector(4, 3));
}

TEST_F(cuda_queue, independent_chains_get_a_stream_each) {
  ur_queue_handle_t queue = make_queue(out_of_order);
  for (int round = 0; round < 3; ++round) {
    add(queue, make_ints(4), 1);
    ok(urQueueFinish(queue));
  }
  EXPECT_EQ(count("cuStreamCreateWithPriority"), 1);

  int* const values = make_ints(8);
  events last[2];
  for (int step = 0; step < 20; ++step) {
    ur_event_handle_t* done = new_event();
    add(queue, values + step % 2 * 4, 1, last[step % 2], done);
    last[step % 2] = {*done};
  }
  EXPECT_EQ(count("cuStreamCreateWithPriority"), 2);
  EXPECT_EQ(count("cuStreamWaitEvent"), 0);
  ok(urQueueFinish(queue));
  EXPECT_EQ(read(queue, values, 8), std::vector(8, 10));
}

// Each step adds to a cell of its own, and copies one that it was ordered after.
TEST_F(cuda_queue, random_waits_and_barriers_hold_out_of_order) {
  constexpr int steps = 60;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::minstd_rand random(seed + 1); // NOLINT(bugprone-random-generator-seed)
    ur_queue_handle_t queue = make_queue(out_of_order);
    int* const cells = make_ints(4 * steps);
    int* const seen = make_ints(steps);
    events done;
    int behind_barrier = 0;
    for (int step = 0; step < steps; ++step) {
      add(queue, cells + 4 * step, 1, {}, &done.emplace_back());
      const int earlier = random() % (step + 1);
      const bool needs_wait = earlier >= behind_barrier;
      ur_event_handle_t* copied = new_event();
      ok(urEnqueueUSMMemcpy(queue, false, seen + step, cells + 4 * earlier, sizeof(int), needs_wait,
                            needs_wait ? &done[earlier] : nullptr, copied));
      if (random() % 4 == 0) ok(urEventWait(1, copied));
      if (random() % 8 != 0) continue;
      ok(random() % 4 == 0 ? urQueueFinish(queue)
                           : urEnqueueEventsWaitWithBarrier(queue, 0, nullptr, nullptr));
      behind_barrier = step + 1;
    }
    ok(urQueueFinish(queue));
    EXPECT_EQ(read(queue, seen, steps), std::vector(steps, 1)) << "seed " << seed;
    for (ur_event_handle_t event : done) ok(urEventRelease(event));
  }
}

TEST_F(cuda_queue, times_are_in_order_on_the_devices_clock) {
  ur_queue_handle_t queue = make_queue(UR_QUEUE_FLAG_PROFILING_ENABLE);
  std::vector<std::uint64_t> times(1);
  ok(urDeviceGetGlobalTimestamps(devices[0], &times.back(), nullptr));
  ur_event_handle_t* done = new_event();
  add(queue, make_ints(4), 1, {}, done);
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  for (const ur_profiling_info_t moment :
       {UR_PROFILING_INFO_COMMAND_SUBMIT, UR_PROFILING_INFO_COMMAND_START,
        UR_PROFILING_INFO_COMMAND_END})
    ok(urEventGetProfilingInfo(*done, moment, sizeof times[0], &times.emplace_back(), nullptr));
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_GE(times[2] - times[1], 1'000'000) << "the fake starts work when it is waited for";
}

TEST_F(cuda_queue, a_thread_with_no_current_context_can_submit) {
  ur_queue_handle_t queue = make_queue(out_of_order);
  int* const values = make_ints(4);
  add(queue, values, 0);
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads)
      thread = std::jthread([&] {
        for (int round = 0; round < 100; ++round) add(queue, values, 1);
        ok(urQueueFinish(queue));
      });
  }
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 400));
}

TEST_F(cuda_queue, the_native_stream_holds_all_the_queues_work) {
  ur_queue_handle_t queue = make_queue(out_of_order);
  int* const values = make_ints(4);
  for (int round = 0; round < 6; ++round) add(queue, values, 1);
  ur_native_handle_t stream = 0;
  ok(urQueueGetNativeHandle(queue, nullptr, &stream));
  add(queue, values, 1);
  ur_queue_handle_t adopted = nullptr;
  ok(urQueueCreateWithNativeHandle(stream, context, devices[0], nullptr, &adopted));
  EXPECT_EQ(read(adopted, values, 4), std::vector(4, 7));
  ok(urQueueRelease(adopted));
}

TEST_F(cuda_queue, large_closures_go_through_memory_without_a_wait) {
  ur_queue_handle_t queue = make_queue(out_of_order);
  int* const values = make_ints(4);
  const abi::launch_block block = one_group(4);
  for (int amount = 1; amount <= 10; ++amount) {
    const large_closure closure{{values, amount}};
    ok(urFalxEnqueueKernel(queue, kernel("add_from_memory"), &block, &closure, sizeof closure, 0,
                           nullptr, nullptr));
  }
  EXPECT_EQ(count("host waits"), 0);
  ok(urQueueFinish(queue));
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 55));
}

TEST_F(cuda_queue, released_code_is_unloaded_after_its_launches) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  for (int round = 1; round <= 3; ++round) {
    add(queue, values, 1);
    release_code();
    EXPECT_EQ(count("cuModuleUnload"), round);
  }
  EXPECT_EQ(read(queue, values, 4), std::vector(4, 3));
}

TEST_F(cuda_queue, an_adopted_stream_finds_its_device) {
  ur_queue_handle_t second = nullptr;
  ur_queue_handle_t adopted = nullptr;
  ur_native_handle_t stream = 0;
  ok(urQueueCreate(context, devices[1], nullptr, &second));
  ok(urQueueGetNativeHandle(second, nullptr, &stream));
  ok(urQueueCreateWithNativeHandle(stream, context, nullptr, nullptr, &adopted));
  ur_device_handle_t found = nullptr;
  ok(urQueueGetInfo(adopted, UR_QUEUE_INFO_DEVICE, sizeof(void*), static_cast<void*>(&found),
                    nullptr));
  EXPECT_EQ(found, devices[1]);
  ok(urQueueRelease(adopted));
  ok(urQueueRelease(second));
}

} // namespace
} // namespace falx::test
