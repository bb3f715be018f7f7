// Fails each UR call of a few programs in turn, in a process of its own. A program may then get an
// exception, but it must not crash, hang, leak, or get a wrong result without being told.
#include "cuda/fake/control.hpp"
#include "faults/failing_calls.hpp"
#include "harness/process.hpp"

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <fcntl.h>
#include <sys/wait.h>

#include <fstream>
#include <sstream>

namespace {

using namespace falx::test;
namespace ext = sycl::ext::oneapi::experimental;
using queues = std::vector<sycl::queue>;

void report(const sycl::exception& failure) {
  std::fprintf(stderr, "reported: %s\n", failure.what());
}

void report_all(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) try {
      std::rethrow_exception(error);
    } catch (const sycl::exception& failure) {
      report(failure);
    }
}

template <class Step> void attempt(const Step& step) {
  try {
    step();
  } catch (const sycl::exception& failure) {
    report(failure);
  }
}

void double_on_host(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group, sycl::read_write_host_task);
    group.host_task([=] { values[0] *= 2; });
  });
}

void add_one(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(buffer.size(), [=](sycl::id<1> i) { values[i] += 1; });
  });
}

ext::device_global<int> initial_sum{3};

bool shared_memory(queues& all) {
  sycl::queue queue(all[0].get_device(), report_all, sycl::property::queue::enable_profiling{});
  const auto release = [&](int* memory) {
    attempt([&] { queue.wait_and_throw(); });
    attempt([&] { sycl::free(memory, queue); });
  };
  const std::unique_ptr<int, decltype(release)> owner(
      sycl::usm_allocator<int, sycl::usm::alloc::shared>(queue).allocate(65), release);
  int* values = owner.get();
  const sycl::event summed = queue.parallel_for(
      64, std::vector{queue.fill(values, 2, 64), queue.copy(initial_sum, values + 64)},
      sycl::reduction(values + 64, sycl::plus<>()),
      [=](sycl::id<1> i, auto& sum) { sum += values[i]; });
  return summed.get_profiling_info<sycl::info::event_profiling::command_end>() != 0 &&
         values[64] == 3 + 64 * 2;
}

bool buffers(queues& all) {
  std::vector values(4096, 1);
  {
    sycl::buffer buffer(values);
    add_one(all[0], buffer);
    double_on_host(all[0], buffer);
    add_one(all[0], buffer);
  }
  return values[0] == 5 && values[1] == 3;
}

bool graph(queues& all) {
  sycl::queue& queue = all[0];
  const std::vector ones(4096, 1);
  sycl::buffer buffer(ones.begin(), ones.end());
  ext::command_graph recorded(queue, ext::property::graph::assume_buffer_outlives_graph{});
  recorded.begin_recording(queue);
  add_one(queue, buffer);
  double_on_host(queue, buffer);
  add_one(queue, buffer);
  recorded.end_recording();
  auto runnable = recorded.finalize(
      {ext::property::graph::enable_profiling{}, ext::property::graph::updatable{}});
  const sycl::event first = queue.ext_oneapi_graph(runnable);
  runnable.update(recorded);
  queue.ext_oneapi_graph(runnable);
  return first.get_profiling_info<sycl::info::event_profiling::command_end>() != 0 &&
         buffer.get_host_access()[0] == 13;
}

bool copies_between_gpus(queues& all) {
  std::vector values(4096, 1);
  {
    sycl::buffer<int> source(4096);
    sycl::buffer target(values);
    all[0].fill(sycl::accessor(source), 4);
    all[1].copy(sycl::accessor(source, sycl::range(100)), sycl::accessor(target));
    double_on_host(all[0], target);
    all[0].fill(sycl::accessor(target, sycl::range(1), sycl::id(1)), 9);
  }
  return values[0] == 8 && values[1] == 9 && values[99] == 4 && values[100] == 1;
}

struct program {
  const char* name;
  /// Whether the result is right.
  bool (*run)(queues&);
  const char* devices;
  /// The calls that find the devices fail too.
  bool from_the_start = false;
};

/// Gives whether there was a call left to fail.
bool run_with_failure(const program& subject, long call) {
  if (subject.from_the_start) failing_calls::countdown = call;
  queues all;
  attempt([&] {
    for (const sycl::device& device : sycl::device::get_devices())
      all.emplace_back(device, report_all);
    if (all.empty()) all.emplace_back();
  });
  if (all.empty()) return failing_calls::has_failed;

  const auto run = [&](const char* complaint) {
    attempt([&] {
      if (!subject.run(all)) std::fputs(complaint, stderr);
    });
    for (sycl::queue& each : all) attempt([&] { each.wait(); });
    for (sycl::queue& each : all) each.throw_asynchronous();
  };
  if (!subject.from_the_start) failing_calls::countdown = call;
  run("wrong result\n");
  failing_calls::countdown = -1;
  std::fputs("second run\n", stderr);
  if (!failing_calls::loses_device) run("wrong in the second run, too\n");
  return failing_calls::has_failed;
}

// This process never uses SYCL itself, so each child starts afresh.
class failing_each_call : public testing::TestWithParam<std::tuple<program, bool>> {};

TEST_P(failing_each_call, is_reported_and_loses_nothing) {
  const auto& [subject, loses_device] = GetParam();
  const scratch_folder folder;
  const std::string log = folder.path() / "log";
  const scoped_variable layers("UR_ENABLE_LAYERS", "UR_LAYER_LIFETIME_VALIDATION");
  const scoped_variable devices("ONEAPI_DEVICE_SELECTOR", subject.devices);
  const scoped_variable cache("FALX_CACHE_DIR", folder.path() / "cache");
  constexpr int no_call_left = 10;
  fake_cuda::reset();
  std::fflush(nullptr);

  // The first run fails nothing, and fills the kernel cache.
  for (long call = -1;; ++call) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      dup2(creat(log.c_str(), 0600), STDERR_FILENO);
      failing_calls::loses_device = loses_device;
      std::exit(run_with_failure(subject, call) ? 0 : no_call_left);
    }
    int status = -1;
    waitpid(child, &status, 0);
    std::ifstream file(log);
    const std::string output(std::istreambuf_iterator(file), {});
    SCOPED_TRACE(testing::Message() << "call " << call << '\n' << output);
    ASSERT_TRUE(WIFEXITED(status)) << strsignal(WTERMSIG(status));
    if (WEXITSTATUS(status) == no_call_left) {
      ASSERT_EQ(output, "second run\n");
      if (call < 0) continue;
      EXPECT_GT(call, 10);
      RecordProperty("calls", std::to_string(call));
      return;
    }
    ASSERT_EQ(WEXITSTATUS(status), 0);
    ASSERT_FALSE(contains(output, "leaked") || contains(output, "released"));
    const bool told = contains(output, loses_device ? "UR_RESULT_ERROR_DEVICE_LOST"
                                                    : "UR_RESULT_ERROR_OUT_OF_RESOURCES");
    ASSERT_TRUE(told || !contains(output, "wrong result"));
    // On a lost device, the wait in a queue's destructor fails too, and says so.
    constexpr std::string_view marker = "second run\n";
    if (!contains(output, marker)) continue;
    std::istringstream later(output.substr(output.find(marker) + marker.size()));
    for (std::string line; std::getline(later, line);)
      ASSERT_TRUE(loses_device && contains(line, "a queue ended") && contains(line, "DEVICE_LOST"));
  }
}

constexpr program programs[] = {{"buffers", buffers, "native_cpu:*", true},
                                {"shared_memory", shared_memory, "native_cpu:*"},
                                {"graph", graph, "native_cpu:*"},
                                {"copies_between_gpus", copies_between_gpus, "cuda:*"}};

INSTANTIATE_TEST_SUITE_P(of, failing_each_call,
                         testing::Combine(testing::ValuesIn(programs), testing::Bool()),
                         [](const auto& info) {
                           return std::string(std::get<0>(info.param).name) +
                                  (std::get<1>(info.param) ? "_on_a_lost_device" : "");
                         });

} // namespace
