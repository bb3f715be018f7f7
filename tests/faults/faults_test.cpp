// What a program sees when it asks for too much, when a kernel fails, and when it ends, forks or
// unloads code with work in flight.
#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <dlfcn.h>
#include <sys/wait.h>

#include <future>

#undef NDEBUG
#include <cassert>

// What the parent's other threads held is out of a child's reach, and is no leak of the child's.
static bool is_forked_child = false;
extern "C" int __lsan_is_turned_off() { return is_forked_child; }

namespace {

using namespace falx::test;
namespace ext = sycl::ext::oneapi::experimental;
namespace limit = sycl::info::device;
using sycl::nd_range;

sycl::event hold_until(sycl::queue& queue, std::promise<void>& gate) {
  return queue.submit([&](sycl::handler& group) {
    group.host_task([opened = gate.get_future()] { opened.wait(); });
  });
}

sycl::event add_slowly(sycl::queue& queue, sycl::buffer<int>& buffer) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(buffer.size(), [=](sycl::id<1> i) {
      for (volatile int round = 0; round < 20'000;) round = round + 1;
      values[i] += 1;
    });
  });
}

FALX_DEVICE_SUITE(faults);

void expect_usable(sycl::queue& queue, int* value) {
  queue.single_task([=] { *value = 42; });
  queue.wait_and_throw();
  EXPECT_EQ(*value, 42);
}

TEST_P(faults, asking_for_too_much_names_the_limit) {
  const auto launch = [&](nd_range<1> items, std::size_t local_doubles) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<double> local(local_doubles, group);
      group.parallel_for(items, [=](sycl::nd_item<1>) { local[0] = 1; });
    });
  };
  const std::size_t widest = device.get_info<limit::max_work_group_size>();
  EXPECT_SYCL_ERROR(launch({2 * widest, 2 * widest}, 1), nd_range, "exceed the device's max_work");
  EXPECT_SYCL_ERROR(launch({10, 4}, 1), nd_range, "do not divide");
  EXPECT_SYCL_ERROR(launch({4, 4}, device.get_info<limit::local_mem_size>() / 8 + 1),
                    memory_allocation, "local memory");
  EXPECT_SYCL_ERROR(launch({4, 4}, (std::size_t{1} << 61) + 1), memory_allocation, "local memory");

  queue.submit([](sycl::handler& group) {
    const sycl::local_accessor<double> not_taken(1 << 30, group);
    group.parallel_for(nd_range<1>(4, 4), [](sycl::nd_item<1>) {});
  });

  constexpr std::size_t huge = std::size_t{1} << 32;
  EXPECT_SYCL_ERROR(queue.parallel_for(sycl::range(huge, huge), [](sycl::id<2>) {}), nd_range,
                    "2^63");
  EXPECT_SYCL_ERROR((sycl::buffer<int, 2>({huge, huge})), memory_allocation, "overflows");
  int* value = shared<int>();
  EXPECT_SYCL_ERROR(queue.fill(value, 1, huge << 30), invalid, "overflows");
  EXPECT_SYCL_ERROR(queue.copy(value, value, huge << 30), invalid, "overflows");

  sycl::buffer<int> vast(huge << 20);
  EXPECT_SYCL_ERROR(add_slowly(queue, vast), memory_allocation, "cannot allocate");
  EXPECT_SYCL_ERROR(vast.get_host_access(), memory_allocation, "cannot allocate");
  EXPECT_SYCL_ERROR(ext::async_malloc(queue, sycl::usm::alloc::device, huge << 20),
                    memory_allocation, "cannot allocate");
  expect_usable(queue, value);
}

TEST_P(faults, a_failed_assertion_reaches_the_handler_once) {
  queue.parallel_for(100, [](sycl::id<1> i) { assert(i[0] != 37); });
  EXPECT_SYCL_ERROR(queue.wait_and_throw(), kernel, "i[0] != 37");
  expect_usable(queue, shared<int>());
}

TEST_P(faults, kernels_outlive_their_library_and_its_globals_do_not) {
  int* total = shared<int>();
  sycl::queue ordered(queue.get_context(), device, sycl::property::queue::in_order{});
  const std::string path = prefix() / "tests/bin/libunloadable_kernels.so";
  for (int load = 1; load <= 3; ++load) {
    void* library = dlopen(path.c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    const auto add_calls =
        std::bind(reinterpret_cast<void (*)(sycl::handler&, int*)>(dlsym(library, "add_calls")),
                  std::placeholders::_1, total);
    std::promise<void> gate;
    ordered.submit(add_calls);
    hold_until(ordered, gate);
    ordered.submit(add_calls);
    ext::command_graph graph(ordered);
    graph.add(add_calls);
    auto runnable = graph.finalize();
    ASSERT_EQ(dlclose(library), 0);
    EXPECT_EQ(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr);

    gate.set_value();
    ordered.ext_oneapi_graph(runnable).wait();
    EXPECT_EQ(*total, load * (1 + 2 + 3));
  }
}

/// Each statement runs in a fresh process.
class endings : public on_device {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};
INSTANTIATE_TEST_SUITE_P(on, endings,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         device_label);

TEST_P(endings, exit_with_kernels_and_host_tasks_in_flight) {
  const auto program = [&] {
    alarm(60);
    sycl::buffer<int> abandoned(64);
    static sycl::buffer<int> destroyed(64);
    for (int round = 0; round < 20; ++round) {
      add_slowly(queue, destroyed);
      queue.submit([&](sycl::handler& group) {
        const sycl::accessor values(abandoned, group, sycl::write_only_host_task);
        group.host_task([=] { values[0] = usleep(1000); });
      });
      add_slowly(queue, abandoned);
    }
    std::exit(3);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(3), "^$");
}

TEST_P(endings, exit_from_a_host_task_or_past_one_that_never_ends) {
  const auto program = [&] {
    alarm(60);
    std::promise<void> never;
    queue.memset(shared<int>(), 0, 4, hold_until(queue, never));
    queue.submit([](sycl::handler& group) { group.host_task([] { std::exit(3); }); }).wait();
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(3), "a host task is still running");
}

TEST_P(endings, a_forked_child_leaves_the_parents_work_alone) {
  const auto program = [&] {
    static int in_parent[64];
    static sycl::buffer<int> buffer(in_parent, 64);
    std::promise<void> gate;
    add_slowly(queue, buffer);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor values(buffer, group, sycl::read_write_host_task);
      group.host_task([=, opened = gate.get_future()] {
        opened.wait();
        values[0] *= 10;
      });
    });
    add_slowly(queue, buffer);

    const pid_t child = fork();
    alarm(60);
    if (child == 0) {
      is_forked_child = true;
      // GPU drivers refuse a forked child.
      if (device.get_backend() != sycl::backend::native_cpu) std::exit(0);
      add_slowly(queue, buffer);
      queue.submit([](sycl::handler& group) { group.host_task([] {}); });
      queue.wait_and_throw();
      const int seen = buffer.get_host_access()[0];
      std::exit(seen == 2 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    gate.set_value();
    const int seen = buffer.get_host_access()[0];
    std::exit(status == 0 ? seen : 100);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(11), "");
}

} // namespace
