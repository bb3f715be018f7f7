// Cases in which commands must wait for each other, and the submitting thread must not.
#include "harness/every_device.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <latch>
#include <thread>

using namespace std::chrono_literals;

FALX_DEVICE_SUITE(ordering);

namespace {

sycl::queue in_order_beside(const sycl::queue& queue) {
  return sycl::queue(queue.get_context(), queue.get_device(), sycl::property::queue::in_order{});
}

} // namespace

TEST_P(ordering, empty_commands_keep_dependencies) {
  int* cells = shared<int>(4);
  int *produced = cells, *consumed = cells + 1, *guard = cells + 2, *source = cells + 3;
  sycl::buffer<int> nothing{sycl::range<1>(0)};
  const std::function<void(sycl::handler&)> empty_commands[] = {
      [&](sycl::handler&) {},
      [&](sycl::handler& h) {
        h.parallel_for(sycl::range<1>(0), [=](sycl::id<1>) { *guard = -1; });
      },
      [&](sycl::handler& h) {
        h.parallel_for(sycl::range<3>(4, 0, 9), [=](sycl::id<3>) { *guard = -1; });
      },
      [&](sycl::handler& h) {
        h.parallel_for(sycl::nd_range<1>(0, 8), [=](sycl::nd_item<1>) { *guard = -1; });
      },
      [&](sycl::handler& h) { h.memcpy(guard, source, 0); },
      [&](sycl::handler& h) { h.memset(guard, 0, 0); },
      [&](sycl::handler& h) { h.fill(guard, 0, 0); },
      [&](sycl::handler& h) {
        sycl::accessor none(nothing, h, sycl::read_write);
        h.single_task([=] {
          if (!none.empty() || none.begin() != none.end()) *guard = -1;
        });
      }};
  // The second pass has no compilation to hide a lost dependency behind.
  for (int turn = 0; turn < 2 * std::ssize(empty_commands); ++turn) {
    *produced = *consumed = 0;
    *guard = 77;
    const sycl::event slow = queue.submit([&](sycl::handler& handler) {
      handler.host_task([=] {
        std::this_thread::sleep_for(20ms);
        *produced = 100 + turn;
      });
    });
    const sycl::event empty = queue.submit([&](sycl::handler& handler) {
      handler.depends_on(slow);
      empty_commands[turn % std::size(empty_commands)](handler);
    });
    queue.single_task(empty, [=] { *consumed = *produced + 1; });
    queue.wait_and_throw();
    EXPECT_EQ(*consumed, 101 + turn);
    EXPECT_EQ(*guard, 77) << turn;
  }
}

TEST_P(ordering, submit_does_not_wait_for_host_task) {
  int* cells = shared<int>(2);
  sycl::buffer<int> buffer{sycl::range<1>(1)};
  for (sycl::queue each : {queue, in_order_beside(queue)}) {
    std::promise<void> gate;
    bool opened = false;
    int result = cells[0] = cells[1] = 0;
    sycl::event previous;
    const auto then = [&](const auto& command) {
      previous = each.submit([&](sycl::handler& handler) {
        if (!each.is_in_order()) handler.depends_on(previous);
        command(handler);
      });
    };
    then([&](sycl::handler& handler) {
      handler.host_task([&] {
        opened = gate.get_future().wait_for(60s) == std::future_status::ready;
        cells[0] = 3;
      });
    });
    then([&](sycl::handler& handler) { handler.single_task([=] { cells[0] *= 5; }); });
    then([&](sycl::handler& handler) { handler.memcpy(cells + 1, cells, sizeof(int)); });
    then([&](sycl::handler& handler) {
      sycl::accessor out(buffer, handler, sycl::write_only);
      handler.single_task([=] { out[0] = cells[1] + 2; });
    });
    then([&](sycl::handler& handler) {
      sycl::accessor in(buffer, handler, sycl::read_only_host_task);
      handler.host_task([in, &result] { result = in[0] * 10; });
    });
    gate.set_value();
    each.wait_and_throw();
    EXPECT_TRUE(opened);
    EXPECT_EQ(result, (3 * 5 + 2) * 10);
  }
}

TEST_P(ordering, threads_share_one_queue) {
  constexpr unsigned thread_count = 6, rounds = 120, count = 512;
  for (sycl::queue each : {queue, in_order_beside(queue)}) {
    std::latch ready(thread_count);
    const auto work = [&](unsigned self) {
      auto* data = sycl::malloc_device<unsigned>(count, each);
      auto* copy = sycl::malloc_host<unsigned>(count, each);
      std::vector<unsigned> wanted(count);
      each.memset(data, 0, count * sizeof(unsigned)).wait();
      ready.arrive_and_wait(); // The very first launches race as well.
      for (unsigned round = 0; round < rounds; ++round) {
        const unsigned key = self * 1000 + round, used = count - 17 * self;
        const sycl::event done =
            each.parallel_for(used, [=](sycl::id<1> i) { data[i] = data[i] * 3 + key + i[0]; });
        each.copy(data, copy, count, each.is_in_order() ? sycl::event() : done);
        each.wait_and_throw();
        for (unsigned i = 0; i < used; ++i) wanted[i] = wanted[i] * 3 + key + i;
        ASSERT_TRUE(std::equal(wanted.begin(), wanted.end(), copy))
            << "thread " << self << ", round " << round;
      }
      sycl::free(data, each);
      sycl::free(copy, each);
    };
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (unsigned self = 0; self < thread_count; ++self) threads.emplace_back(work, self);
  }
}

TEST_P(ordering, host_task_exceptions_reach_handler) {
  struct problem {
    int code;
  };
  using codes = std::vector<int>;
  const auto collect_into = [](codes& seen) {
    return [&seen](const sycl::exception_list& errors) {
      for (const std::exception_ptr& error : errors) try {
          std::rethrow_exception(error);
        } catch (const problem& caught) {
          seen.push_back(caught.code);
        }
      std::ranges::sort(seen);
    };
  };
  const auto raise = [](sycl::queue& on, int code) {
    return on.submit(
        [&](sycl::handler& handler) { handler.host_task([=] { throw problem{code}; }); });
  };
  codes at_queue, at_context;
  const sycl::context context(device, collect_into(at_context));
  sycl::queue with_handler(context, device, collect_into(at_queue)), without(context, device);

  raise(with_handler, 11);
  raise(with_handler, 12);
  with_handler.wait();
  EXPECT_EQ(at_queue, codes{});
  with_handler.throw_asynchronous();
  EXPECT_EQ(at_queue, (codes{11, 12}));
  raise(with_handler, 13).wait_and_throw();
  EXPECT_EQ(at_queue, (codes{11, 12, 13}));
  raise(without, 14);
  without.wait_and_throw();

  int* value = sycl::malloc_host<int>(1, context);
  with_handler.single_task([=] { *value = 42; });
  with_handler.wait_and_throw();
  EXPECT_EQ(*value, 42);
  EXPECT_EQ(at_queue, (codes{11, 12, 13}));
  EXPECT_EQ(at_context, codes{14});
  sycl::free(value, context);
}

TEST_P(ordering, profiling_timestamps_are_ordered) {
  namespace stamp = sycl::info::event_profiling;
  constexpr int count = 1 << 16;
  int* data = shared<int>(2 * count);
  sycl::event unprofiled = queue.memset(data, 0, sizeof(int));
  unprofiled.wait();
  EXPECT_SYCL_ERROR(unprofiled.get_profiling_info<stamp::command_end>(), invalid, "profiling");

  sycl::queue profiled(
      queue.get_context(), device,
      {sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  const auto begin = std::chrono::steady_clock::now();
  const sycl::event fill = profiled.fill(data, 4, count);
  const sycl::event kernel =
      profiled.parallel_for(count, [=](sycl::id<1> i) { data[i] += int(i); });
  profiled.wait();
  std::this_thread::sleep_for(100ms);
  const sycl::event copy = profiled.copy(data, data + count, count);
  profiled.wait_and_throw();
  const std::chrono::nanoseconds wall = std::chrono::steady_clock::now() - begin;

  const auto submitted = [](const sycl::event& of) {
    return of.get_profiling_info<stamp::command_submit>();
  };
  const auto started = [](const sycl::event& of) {
    return of.get_profiling_info<stamp::command_start>();
  };
  const auto ended = [](const sycl::event& of) {
    return of.get_profiling_info<stamp::command_end>();
  };
  std::uint64_t previous_end = 0;
  for (const sycl::event& each : {fill, kernel, copy}) {
    EXPECT_LE(submitted(each), started(each));
    EXPECT_LE(previous_end, started(each));
    EXPECT_LE(started(each), ended(each));
    previous_end = ended(each);
  }
  EXPECT_LT(started(kernel), ended(kernel));
  EXPECT_GE(submitted(copy), ended(kernel) + 90'000'000) << "the pause must show";
  EXPECT_LE(ended(copy) - submitted(fill), wall.count() * 1.1);
  for (int i = 0; i < count; ++i) ASSERT_EQ(data[count + i], 4 + i);
}
