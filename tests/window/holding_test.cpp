// A launch that is held for the rest of its chain still runs, and in time for whatever could see
// it.
#include "window/eager_queue.hpp"

#include <thread>

namespace falx::test {
namespace {

class holding : public on_device {
protected:
  sycl::queue eager = queue_with("always", device);
  int* const first = shared<int>(64);
  int* const second = shared<int>(64);
  static constexpr int rounds = 8;

  sycl::event start_chain() {
    return eager.parallel_for(64, [first = first](sycl::id<1> i) { ++first[i]; });
  }

  /// Teaches the queue a chain, and submits only its start.
  sycl::event hold() {
    const std::string log = log_of([&] {
      for (int round = 0; round < rounds; ++round) {
        start_chain();
        eager.parallel_for(64, [from = first, to = second](sycl::id<1> i) { to[i] += from[i]; });
      }
      eager.wait();
    });
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "may be fused", log);
    return start_chain();
  }

  void TearDown() override {
    eager.wait_and_throw();
    on_device::TearDown();
  }
};

INSTANTIATE_TEST_SUITE_P(on, holding,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         device_label);

TEST_P(holding, it_runs_though_the_host_never_calls_again) {
  if (device.get_backend() == sycl::backend::opencl)
    GTEST_SKIP() << "its driver need not start work that nobody waits for";
  hold();
  while (std::atomic_ref(first[63]).load() != rounds + 1) std::this_thread::yield();
  EXPECT_EQ(second[63], rounds * (rounds + 1) / 2);
}

TEST_P(holding, its_event_can_be_waited_for) {
  hold().wait();
  EXPECT_EQ(first[5], rounds + 1);
}

TEST_P(holding, its_event_can_be_polled) {
  const sycl::event held = hold();
  while (held.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  EXPECT_EQ(first[5], rounds + 1);
}

TEST_P(holding, another_queue_and_a_host_task_follow_it) {
  queue.copy(first, second, 64, hold()).wait();
  start_chain();
  int seen = 0;
  eager.submit([&](sycl::handler& group) { group.host_task([&] { seen = first[0]; }); }).wait();
  EXPECT_EQ(second[0], rounds + 1);
  EXPECT_EQ(seen, rounds + 2);
}

TEST_P(holding, a_wait_for_it_does_not_wait_for_a_later_kernel) {
  if (!device.has(sycl::aspect::usm_atomic_shared_allocations) ||
      device.get_backend() == sycl::backend::opencl)
    GTEST_SKIP() << "the host cannot signal its kernels";
  using flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  int* const go = shared<int>();
  const sycl::event held = hold();
  eager.single_task([=] {
    while (flag(*go).load() == 0) {
    }
  });
  held.wait();
  EXPECT_EQ(first[5], rounds + 1);
  flag(*go).store(1);
}

} // namespace
} // namespace falx::test
