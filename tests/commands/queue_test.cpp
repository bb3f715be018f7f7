#include "harness/every_device.hpp"

#include <array>
#include <future>
#include <thread>

namespace {

using status = sycl::info::event_command_status;
namespace moment = sycl::info::event_profiling;

status status_of(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

/// A host task that ends when it is told to.
class gate {
public:
  explicit gate(sycl::queue& queue) {
    end = queue.submit([&](sycl::handler& group) {
      group.host_task([opened = opener_.get_future().share()] { opened.wait(); });
    });
  }
  void open() { opener_.set_value(); }

  sycl::event end;

private:
  std::promise<void> opener_;
};

FALX_DEVICE_SUITE(queues);

TEST_P(queues, a_held_command_does_not_hold_up_an_independent_one) {
  int* values = shared<int>(2);
  gate first(queue);
  const sycl::event held = queue.fill(values, 1, 1, first.end);
  queue.fill(values + 1, 2, 1).wait();
  EXPECT_EQ(values[0], 0);
  EXPECT_EQ(values[1], 2);
  EXPECT_EQ(status_of(held), status::submitted);
  EXPECT_EQ(held.get_wait_list(), std::vector{first.end});
  EXPECT_FALSE(queue.ext_oneapi_empty());
  first.open();
  while (status_of(held) != status::complete) std::this_thread::yield();
  EXPECT_EQ(values[0], 1);
  EXPECT_TRUE(queue.ext_oneapi_empty());
}

TEST_P(queues, a_barrier_orders_all_before_it_and_all_after_it) {
  int* values = shared<int>(3);
  gate first(queue);
  queue.fill(values, 7, 1, first.end);
  queue.ext_oneapi_submit_barrier();
  queue.copy(values, values + 1, 1);
  queue.ext_oneapi_submit_barrier({queue.ext_oneapi_submit_barrier()});
  const sycl::event last = queue.copy(values + 1, values + 2, 1);
  first.open();
  last.wait();
  EXPECT_EQ(values[2], 7);
}

TEST_P(queues, events_order_commands_of_other_queues_and_contexts) {
  constexpr std::size_t count = 1 << 18;
  std::vector<int> a(count), b(count, 5), c(count), d(count);
  sycl::queue sibling(queue.get_context(), device);
  sycl::queue stranger(sycl::context(device), device);
  const sycl::event first = queue.copy(b.data(), a.data(), count);
  const sycl::event second = sibling.copy(a.data(), c.data(), count, first);
  stranger.copy(c.data(), d.data(), count, second).wait();
  EXPECT_TRUE(d == b);
}

TEST_P(queues, waiting_for_an_event_does_not_wait_for_later_commands) {
  if (!device.is_cpu()) GTEST_SKIP() << "the kernel polls memory that the host writes";
  int* flag = shared<int>();
  sycl::queue ordered(queue.get_context(), device, sycl::property::queue::in_order{});
  using atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  const sycl::event early = ordered.fill(flag, 1, 1);
  ordered.single_task([=] {
    while (atomic(*flag).load() != 2) {
    }
    atomic(*flag).store(3);
  });
  early.wait();
  EXPECT_EQ(atomic(*flag).exchange(2), 1);
  ordered.wait();
  EXPECT_EQ(*flag, 3);
}

TEST_P(queues, many_commands_wait_behind_one_host_task) {
  int* counter = shared<int>();
  sycl::queue ordered(queue.get_context(), device, sycl::property::queue::in_order{});
  gate first(ordered);
  for (int i = 0; i < 20'000; ++i) ordered.single_task([=] { ++*counter; });
  first.open();
  ordered.wait();
  EXPECT_EQ(*counter, 20'000);
}

TEST_P(queues, a_host_task_lets_go_of_its_captures_before_it_counts_as_finished) {
  const auto token = std::make_shared<int>();
  for (int round = 0; round < 200; ++round) {
    queue
        .submit([&](sycl::handler& group) {
          group.host_task([token, only = std::make_unique<int>()] {});
        })
        .wait();
    ASSERT_EQ(token.use_count(), 1);
  }
}

TEST_P(queues, fills_take_patterns_of_any_size) {
  using odd = std::array<char, 3>;
  using wide = std::array<long, 33>;
  odd* odds = shared<odd>(6);
  wide* wides = shared<wide>(3);
  const wide pattern{1, 2, 3};
  queue.fill(odds, odd{1, 2, 3}, 5);
  queue.fill(wides, pattern, 2);
  queue.prefetch(odds, 6);
  queue.mem_advise(odds, 6, 0);
  queue.wait_and_throw();
  EXPECT_EQ(odds[4], (odd{1, 2, 3}));
  EXPECT_EQ(odds[5], odd{});
  EXPECT_EQ(wides[1], pattern);
  EXPECT_EQ(wides[2], wide{});
}

TEST_P(queues, host_tasks_and_empty_commands_are_timed_too) {
  sycl::queue timed(queue.get_context(), device,
                    {sycl::property::queue::enable_profiling{}, sycl::property::queue::in_order{}});
  gate first(timed);
  const std::vector events{first.end, timed.fill(shared<int>(), 1, 1),
                           timed.submit([](sycl::handler&) {})};
  const auto submitted = events[1].get_profiling_info<moment::command_submit>();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  first.open();
  for (const sycl::event& each : events) {
    EXPECT_LE(each.get_profiling_info<moment::command_submit>(),
              each.get_profiling_info<moment::command_start>());
    EXPECT_LE(each.get_profiling_info<moment::command_start>(),
              each.get_profiling_info<moment::command_end>());
    EXPECT_LT(submitted, each.get_profiling_info<moment::command_end>());
  }
}

TEST_P(queues, a_failed_submission_goes_to_the_fallback_queue) {
  int* value = shared<int>();
  int attempts = 0;
  const auto fill = [&](sycl::handler& group) {
    group.fill(++attempts == 1 ? nullptr : value, 4, 1);
  };
  queue.submit(fill, sycl::queue(queue.get_context(), device)).wait();
  EXPECT_EQ(*value, 4);
}

TEST_P(queues, misuse_is_refused_and_leaves_the_queue_usable) {
  int* value = shared<int>();
  const auto twice = [&](sycl::handler& group) {
    group.memset(value, 1, 1);
    group.memset(value, 1, 1);
  };
  EXPECT_SYCL_ERROR(queue.submit(twice), invalid, "at most one");
  EXPECT_SYCL_ERROR(queue.memcpy(nullptr, value, 4), invalid, "null pointer");
  EXPECT_SYCL_ERROR(sycl::event().get_profiling_info<moment::command_end>(), invalid,
                    "enable_profiling");
  namespace priority = sycl::ext::oneapi::property::queue;
  EXPECT_SYCL_ERROR(sycl::queue(device, {priority::priority_low{}, priority::priority_high{}}),
                    invalid, "priority");
  sycl::queue(queue.get_context(), device, priority::priority_high{}).memset(value, 0, 4).wait();
  queue.wait_and_throw();
  EXPECT_EQ(*value, 0);
}

TEST_P(queues, a_sub_device_belongs_to_its_parents_context_but_not_the_reverse) {
  if (device.get_info<sycl::info::device::partition_max_sub_devices>() < 2)
    GTEST_SKIP() << "the device cannot be partitioned";
  const sycl::device part =
      device.create_sub_devices<sycl::info::partition_property::partition_equally>(1).front();
  EXPECT_EQ(sycl::queue(sycl::context(device), part).get_device(), part);
  EXPECT_SYCL_ERROR(sycl::queue(sycl::context(part), device), invalid,
                    "not in the queue's context");
}

template <sycl::backend Backend> void check_interop(sycl::queue& queue) {
  const sycl::device device = queue.get_device();
  const sycl::context context = queue.get_context();
  EXPECT_EQ(sycl::make_device<Backend>(sycl::get_native<Backend>(device)), device);
  EXPECT_EQ(sycl::make_platform<Backend>(sycl::get_native<Backend>(device.get_platform())),
            device.get_platform());
  EXPECT_EQ(sycl::make_context<Backend>(sycl::get_native<Backend>(context)).get_platform(),
            device.get_platform());
  EXPECT_SYCL_ERROR(sycl::get_native<sycl::backend::hip>(queue), backend_mismatch, "hip");

  sycl::queue twin = sycl::make_queue<Backend>(sycl::get_native<Backend>(queue), context);
  EXPECT_EQ(twin.get_device(), device);
  int* memory = sycl::malloc_device<int>(4, queue);
  const sycl::event filled = twin.fill(memory, 6, 4);
  const sycl::event adopted = sycl::make_event<Backend>(sycl::get_native<Backend>(filled), context);
  using native_buffer = sycl::backend_input_t<Backend, sycl::buffer<int>>;
  {
    sycl::buffer<int> wrapped =
        sycl::make_buffer<Backend, int>(reinterpret_cast<native_buffer>(memory), context, adopted);
    ASSERT_EQ(wrapped.size(), 4U);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor used(wrapped, group, sycl::read_only);
      group.host_task([=](const sycl::interop_handle& interop) {
        EXPECT_EQ(interop.get_backend(), Backend);
        EXPECT_EQ(interop.get_native_device<Backend>(), sycl::get_native<Backend>(device));
        EXPECT_EQ(interop.get_native_mem<Backend>(used), reinterpret_cast<native_buffer>(memory));
      });
    });
    wrapped.get_host_access()[3] += 1;
  }
  int result = 0;
  queue.copy(memory + 3, &result, 1).wait_and_throw();
  EXPECT_EQ(result, 7);
  sycl::free(memory, queue);
}

TEST(across_devices, native_objects_make_the_same_objects_again) {
  for (const sycl::device& device : sycl::device::get_devices()) {
    sycl::queue queue(device);
    if (device.get_backend() == sycl::backend::native_cpu)
      check_interop<sycl::backend::native_cpu>(queue);
    if (device.get_backend() == sycl::backend::cuda) check_interop<sycl::backend::cuda>(queue);
  }
}

} // namespace
