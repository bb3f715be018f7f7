// Threads share plain variables, ordered only by SYCL. ThreadSanitizer ends the test at any report.
#include "harness/every_device.hpp"

#include <thread>

namespace {

constexpr int rounds = 100;

template <class Task> sycl::event on_host(sycl::queue& queue, const sycl::event& after, Task task) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(after);
    group.host_task(task);
  });
}

} // namespace

FALX_DEVICE_SUITE(host_races);

TEST_P(host_races, every_kind_of_wait_orders_a_host_task) {
  using status = sycl::info::event_command_status;
  int* const data = shared<int>();
  const std::function<void(const sycl::event&)> waits[] = {
      [](const sycl::event& end) { end.wait(); },
      [&](const sycl::event&) { queue.wait(); },
      [&](const sycl::event& end) { queue.single_task(end, [] {}).wait(); },
      [&](const sycl::event&) { queue.ext_oneapi_submit_barrier().wait(); },
      [&](const sycl::event&) {
        while (!queue.ext_oneapi_empty()) std::this_thread::yield();
      },
      [](const sycl::event& end) {
        while (end.get_info<sycl::info::event::command_execution_status>() != status::complete)
          std::this_thread::yield();
      },
      [&](const sycl::event&) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        queue.wait();
      }};
  int total = 0;
  for (int round = 0; round < rounds; ++round)
    for (const auto& wait : waits) {
      wait(on_host(queue, queue.single_task([=] { *data = 1; }), [&] { total += *data; }));
      ++total;
    }
  EXPECT_EQ(total, rounds * 2 * std::ssize(waits));
}

TEST_P(host_races, order_passes_through_kernels_and_copies) {
  constexpr std::size_t count = 1 << 18;
  int* const data = shared<int>(count);
  std::vector<int> host(count);
  for (int round = 0; round < rounds; ++round) {
    sycl::event last = on_host(queue, {}, [&] { ++host.back(); });
    last = queue.copy(host.data(), data, count, last);
    last = queue.parallel_for(count, last, [=](sycl::id<1> i) { ++data[i]; });
    last = queue.copy(data, host.data(), count, last);
    last = on_host(queue, last, [&] { ++host.back(); });
    queue.memset(data, 0, count * sizeof(int), last).wait();
    host.back() += data[count - 1] + 1;
  }
  EXPECT_EQ(host.back(), rounds * 4);
}

TEST_P(host_races, buffers_order_tasks_accessors_and_their_own_end) {
  int value = 0;
  for (int round = 0; round < rounds; ++round) {
    sycl::buffer<int> shared_value(&value, 1);
    const auto add_on_host = [&] {
      queue.submit([&](sycl::handler& group) {
        const sycl::accessor data(shared_value, group, sycl::read_write_host_task);
        group.host_task([=] { ++data[0]; });
      });
    };
    add_on_host();
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor data(shared_value, group);
      group.single_task([=] { ++data[0]; });
    });
    add_on_host();
    ++shared_value.get_host_access()[0];
    add_on_host();
  }
  EXPECT_EQ(value, rounds * 5);
}

TEST_P(host_races, graphs_order_their_host_tasks) {
  namespace ext = sycl::ext::oneapi::experimental;
  int* const data = shared<int>();
  ext::command_graph graph(queue);
  graph.begin_recording(queue);
  on_host(queue, queue.single_task(on_host(queue, {}, [=] { ++*data; }), [=] { ++*data; }),
          [=] { ++*data; });
  graph.end_recording();
  const auto replayed = graph.finalize();
  for (int round = 0; round < rounds; ++round) {
    queue.ext_oneapi_graph(replayed);
    queue.ext_oneapi_graph(replayed).wait();
    ++*data;
  }
  EXPECT_EQ(*data, rounds * 7);
}

TEST_P(host_races, threads_may_share_a_queue_and_a_kernel) {
  int* const sums = shared<int>(4);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int* sum = sums; sum < sums + 4; ++sum)
    threads.emplace_back([&, sum] {
      for (int round = 0; round < rounds; ++round) {
        int* const term = sycl::malloc_shared<int>(1, queue);
        *term = 2;
        const sycl::event added = queue.parallel_for(1 << 16, [=](sycl::id<1> i) {
          if (i == 0) *sum += *term;
        });
        on_host(queue, added, [=] { ++*sum; }).wait();
        sycl::free(term, queue);
      }
    });
  threads.clear();
  EXPECT_EQ(std::vector(sums, sums + 4), std::vector(4, rounds * 3));
}

TEST_P(host_races, a_real_race_is_still_reported) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto race = [&] {
    static volatile int contested = 0;
    std::atomic<bool> written{false};
    on_host(queue, {}, [&] {
      while (!written.load(std::memory_order_relaxed)) std::this_thread::yield();
      contested = 1;
    });
    contested = 2;
    written.store(true, std::memory_order_relaxed);
    queue.wait();
    std::exit(contested);
  };
  EXPECT_DEATH(race(), "ThreadSanitizer: data race");
}
