// Cases that concern a whole program: its files, its devices and its end.
#include "file_local/launchers.hpp"
#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <numeric>

using namespace falx::test;

FALX_DEVICE_SUITE(programs);

TEST_P(programs, file_local_kernels_stay_distinct) {
  const struct {
    launcher* launch;
    int times, plus;
  } cases[] = {
      {left_functor, 1, 10}, {right_functor, 1, -4}, {left_lambda, 3, 0}, {right_lambda, 7, 0}};
  constexpr int count = 16;
  int* data = shared<int>(count);
  for (const auto& [launch, times, plus] : cases) {
    std::iota(data, data + count, 1);
    launch(queue, data, count);
    queue.wait_and_throw();
    for (int i = 0; i < count; ++i) ASSERT_EQ(data[i], (i + 1) * times + plus);
  }
}

// With no cache, one kernel is compiled after main has returned.
TEST_P(programs, global_objects_outlive_main) {
  const outcome result = run({prefix() / "tests/bin/global_objects"},
                             {only_this_device(), "FALX_CACHE=0", "MALLOC_PERTURB_=165"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "300 right in USM, 300 in the buffer\n");
}

// With one device, the other queue still has a context, and so memory, of its own.
TEST_P(programs, a_cpu_queue_and_this_one_share_a_buffer) {
  if (sycl::device::get_devices(sycl::info::device_type::cpu).empty())
    GTEST_SKIP() << "the CPU is hidden";
  const sycl::device cpu(sycl::cpu_selector_v);
  sycl::queue queues[] = {sycl::queue(sycl::context(cpu), cpu), queue};
  constexpr unsigned count = 100'003, turns = 9;
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 0);
  std::vector<unsigned> wanted = values;
  {
    sycl::buffer buffer(values);
    for (unsigned turn = 0; turn < turns; ++turn) {
      queues[turn % 2].submit([&](sycl::handler& handler) {
        sycl::accessor data(buffer, handler);
        handler.parallel_for(count, [=](sycl::id<1> i) { data[i] = data[i] * 3 + turn; });
      });
      for (unsigned& value : wanted) value = value * 3 + turn;
    }
  }
  EXPECT_EQ(values, wanted);
}
