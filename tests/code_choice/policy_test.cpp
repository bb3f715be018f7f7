// Launches, held commands and graphs all take better code once there is some.
#include "code_choice/steady_kernel.hpp"

#include <ur_falx.h>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <set>
#include <thread>

using namespace falx::test;
namespace ext = sycl::ext::oneapi::experimental;

namespace {

/// The code that the runtime last gave to a queue or a command buffer.
std::atomic<ur_kernel_handle_t> last_code;

/// Repeats `step` until the device gets other code than at the first step.
void until_the_code_changes(const std::function<void()>& step) {
  step();
  for (auto* const first = last_code.load(); last_code == first; step())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::size_t mappings() {
  std::ifstream list("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(list), {}, '\n');
}

constexpr sycl::specialization_id<int> setting{0};

auto storing_setting(int value, int* out) {
  return [=](sycl::handler& group) {
    group.set_specialization_constant<setting>(value);
    group.single_task(
        [=](sycl::kernel_handler kernel) { *out = kernel.get_specialization_constant<setting>(); });
  };
}

} // namespace

#pragma GCC visibility push(default)
ur_result_t urFalxEnqueueKernel(ur_queue_handle_t hQueue, ur_kernel_handle_t hKernel,
                                const void* pLaunchBlock, const void* pClosure, size_t closureSize,
                                uint32_t numEventsInWaitList,
                                const ur_event_handle_t* phEventWaitList,
                                ur_event_handle_t* phEvent) {
  static auto* const real =
      reinterpret_cast<decltype(&urFalxEnqueueKernel)>(dlsym(RTLD_NEXT, __func__));
  last_code = hKernel;
  return real(hQueue, hKernel, pLaunchBlock, pClosure, closureSize, numEventsInWaitList,
              phEventWaitList, phEvent);
}

ur_result_t urFalxCommandBufferAppend(ur_exp_command_buffer_handle_t hCommandBuffer,
                                      const ur_falx_command_t* pCommand,
                                      uint32_t numSyncPointsInWaitList,
                                      const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
                                      ur_exp_command_buffer_sync_point_t* pSyncPoint) {
  static auto* const real =
      reinterpret_cast<decltype(&urFalxCommandBufferAppend)>(dlsym(RTLD_NEXT, __func__));
  if (pCommand->hKernel) last_code = pCommand->hKernel;
  return real(hCommandBuffer, pCommand, numSyncPointsInWaitList, pSyncPointWaitList, pSyncPoint);
}
#pragma GCC visibility pop

FALX_NEW_CONTEXT_SUITE(policy);

TEST_P(policy, a_steady_argument_is_compiled_in_and_a_changing_one_is_given_up) {
  const compile_counter compiles;
  steady_kernel kernel{shared<unsigned>(), 3};
  const auto launch = [&] {
    queue.parallel_for(kernel.items, kernel).wait();
    EXPECT_EQ(*kernel.out, kernel.expected());
  };
  until_the_code_changes(launch);
  for (int round = 0; round < 100; ++round) {
    kernel.divisor = 4 + round / 2;
    launch();
  }
  EXPECT_LE(compiles.count(), 3)
      << "the plain kernel, one for the first divisor, and one for the size";
}

TEST_P(policy, each_phase_of_a_program_gets_its_own_code) {
  steady_kernel kernel{shared<unsigned>(), 0};
  std::set<ur_kernel_handle_t> codes;
  for (const unsigned divisor : {17, 19, 23}) {
    kernel.divisor = divisor;
    until_the_code_changes([&] { queue.parallel_for(kernel.items, kernel).wait(); });
    EXPECT_EQ(*kernel.out, kernel.expected());
    codes.insert(last_code);
  }
  EXPECT_EQ(codes.size(), 3U);
}

TEST_P(policy, code_in_the_cache_comes_with_the_launch_that_earns_it) {
  const steady_kernel kernel{shared<unsigned>(), 5};
  until_the_code_changes([&] { queue.parallel_for(kernel.items, kernel).wait(); });

  sycl::queue second(sycl::context(device), device, sycl::property::queue::in_order{});
  const steady_kernel again{sycl::malloc_shared<unsigned>(1, second), kernel.divisor};
  int launches = 0;
  until_the_code_changes([&] {
    second.parallel_for(again.items, again).wait();
    ++launches;
  });
  EXPECT_EQ(launches, 5);
  sycl::free(again.out, second);
}

TEST_P(policy, a_graph_takes_better_code_between_replays) {
  const compile_counter compiles;
  steady_kernel kernel{shared<unsigned>(), 7};
  const auto graph_of = [&] {
    ext::command_graph graph(queue);
    graph.add([&](sycl::handler& group) { group.parallel_for(kernel.items, kernel); });
    return graph;
  };
  auto replayed = graph_of().finalize(ext::property::graph::updatable{});
  const auto replay = [&] {
    *kernel.out = 0;
    for (int unawaited = 0; unawaited < 3; ++unawaited) queue.ext_oneapi_graph(replayed);
    queue.wait();
    EXPECT_EQ(*kernel.out, kernel.expected());
  };
  auto* const at_finalize = last_code.load();
  while (last_code == at_finalize) replay();
  EXPECT_EQ(compiles.count(), 2);

  kernel.divisor = 9;
  replayed.update(graph_of());
  for (int round = 0; round < 30; ++round) replay();
}

TEST_P(policy, a_held_command_takes_the_code_that_is_best_when_it_runs) {
  const steady_kernel held{shared<unsigned>(), 11};
  const steady_kernel other{shared<unsigned>(), held.divisor};
  std::promise<void> gate;
  queue.submit([&](sycl::handler& group) { group.host_task([&] { gate.get_future().wait(); }); });
  queue.parallel_for(held.items, held);

  sycl::queue beside(queue.get_context(), device);
  until_the_code_changes([&] { beside.parallel_for(other.items, other).wait(); });
  auto* const better = last_code.exchange(nullptr);
  gate.set_value();
  queue.wait();
  EXPECT_EQ(last_code, better);
  EXPECT_EQ(*held.out, held.expected());
}

TEST_P(policy, better_code_keeps_the_bits_of_a_reduction) {
  const compile_counter compiles;
  float* const sum = shared<float>();
  std::set<float> sums;
  until_the_code_changes([&, period = 1009U] {
    *sum = 0;
    queue
        .parallel_for(
            sycl::range<1>(1 << 20), sycl::reduction(sum, sycl::plus<>()),
            [=](sycl::id<1> i, auto& total) { total += 0.1F * float(unsigned(i) % period); })
        .wait();
    sums.insert(*sum);
  });
  EXPECT_EQ(sums.size(), 1U);
}

TEST_P(policy, code_for_constants_that_are_no_longer_used_is_unloaded) {
  if (!device.is_cpu() || device.get_backend() != sycl::backend::native_cpu)
    GTEST_SKIP() << "only the CPU's own code is counted among the mappings";
  int* const out = shared<int>(2);
  ext::command_graph graph(queue);
  graph.add(storing_setting(-1, out + 1));
  const auto replayed = graph.finalize();

  const auto use_values = [&](int first, int last) {
    for (int value = first; value < last; ++value) {
      queue.submit(storing_setting(value, out)).wait();
      ASSERT_EQ(*out, value);
    }
  };
  use_values(0, 40);
  const std::size_t before = mappings();
  use_values(40, 100);
  use_values(0, 40);
  // A background thread unloads it.
  for (int tries = 0; tries < 3000 && mappings() >= before + 60; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_LT(mappings(), before + 60);
  queue.ext_oneapi_graph(replayed).wait();
  EXPECT_EQ(out[1], -1);
}
