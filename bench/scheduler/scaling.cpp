// How the scheduler's time and memory grow with the number of commands, buffers and queues.
#include "../micro/harness.hpp"

#include <sycl/sycl.hpp>

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <future>
#include <optional>

namespace micro {
namespace {

std::optional<sycl::queue> unordered;

void add(sycl::queue& queue, sycl::buffer<int>& to, sycl::buffer<int>& from) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor sum(to, group);
    const sycl::accessor term(from, group, sycl::read_only);
    group.single_task([=] { sum[0] += term[0]; });
  });
}

sycl::buffer<int> holding(int value) { return {&std::as_const(value), &std::as_const(value) + 1}; }

/// Every command is held back behind a host task until all are submitted. Each reads one buffer and
/// writes one of the others.
void hold_and_release(const char* name, int commands, int buffers) {
  bool right = true;
  const timing time = timed(
      [&] {
        sycl::buffer<int> one = holding(0);
        std::vector<sycl::buffer<int>> sums;
        sums.reserve(buffers);
        for (int i = 0; i < buffers; ++i) sums.push_back(holding(0));
        std::promise<void> gate;
        unordered->submit([&](sycl::handler& group) {
          const sycl::accessor term(one, group, sycl::write_only_host_task);
          group.host_task([=, opened = gate.get_future()] {
            opened.wait();
            term[0] = 1;
          });
        });
        for (int i = 0; i < commands; ++i) add(*unordered, sums[i % buffers], one);
        gate.set_value();
        for (sycl::buffer<int>& each : sums)
          right &= each.get_host_access()[0] == commands / buffers;
      },
      5);
  report_latency(name, commands, time, right);
}

/// Equal figures mean linear growth.
void pending(const sizes&) {
  hold_and_release("pending_1k", 1000, 100);
  hold_and_release("pending_10k", 10'000, 1000);
  hold_and_release("pending_100k", 100'000, 10'000);
}

template <int Count> void submit_with_accessors(const char* name) {
  std::vector<sycl::buffer<int>> terms;
  terms.reserve(Count);
  for (int i = 0; i < Count; ++i) terms.push_back(holding(1));
  sycl::buffer<int> sum = holding(0);
  const timing time = timed([&] {
    unordered
        ->submit([&](sycl::handler& group) {
          std::array<sycl::accessor<int, 1, sycl::access_mode::read>, Count> all;
          for (int i = 0; i < Count; ++i) all[i] = {terms[i], group};
          const sycl::accessor out(sum, group);
          group.single_task([=] {
            out[0] = 0;
            for (const auto& each : all) out[0] += each[0];
          });
        })
        .wait();
  });
  report_latency(name, Count, time, sum.get_host_access()[0] == Count);
}

/// The time for each accessor of one command. Equal figures mean linear growth.
void accessors(const sizes&) {
  submit_with_accessors<20>("accessors_20");
  submit_with_accessors<200>("accessors_200");
  submit_with_accessors<2000>("accessors_2000");
}

/// The time of an allocation and its free, beside idle queues that have all been used.
void queues(const sizes&) {
  std::vector<sycl::queue> idle;
  for (const std::size_t count : {10, 100, 1000}) {
    while (idle.size() < count)
      idle.emplace_back(unordered->get_context(), unordered->get_device())
          .single_task([] {})
          .wait();
    bool right = true;
    const timing time = timed([&] {
      for (int i = 0; i < 100; ++i) {
        void* const memory = sycl::malloc_device(64, *unordered);
        right &= memory != nullptr;
        sycl::free(memory, *unordered);
      }
    });
    report_latency(("free_beside_" + std::to_string(count)).c_str(), 100, time, right);
  }
}

long resident_kib() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

/// The resident memory after a million and after ten million submissions, with no wait in between.
template <class Submit, class Total>
void keep_submitting(const char* name, const Submit& submit, const Total& total) {
  constexpr int million = 1'000'000;
  for (int i = 0; i < million; ++i) submit();
  const long early = resident_kib();
  for (int i = 0; i < 9 * million; ++i) submit();
  const long late = resident_kib();
  if (total() != 10 * million) throw std::runtime_error("a submission was lost");
  std::printf("%s_1m %ld KiB\n%s_10m %ld KiB\n", name, early, name, late);
}

void memory(const sizes&) {
  int* count = sycl::malloc_shared<int>(1, *unordered);
  *count = 0;
  sycl::event last;
  keep_submitting(
      "resident_events", [&] { last = unordered->single_task(last, [=] { ++*count; }); },
      [&] { return last.wait(), *count; });
  sycl::free(count, *unordered);

  sycl::buffer<int> sum = holding(0);
  sycl::buffer<int> one = holding(1);
  keep_submitting(
      "resident_buffers", [&] { add(*unordered, sum, one); },
      [&] { return sum.get_host_access()[0]; });
}

void start(bool gpu) {
  unordered.emplace(gpu ? sycl::device(sycl::gpu_selector_v) : sycl::device(sycl::cpu_selector_v));
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  const int status = run(
      argc, argv,
      {nullptr,
       start,
       {{"pending", pending}, {"accessors", accessors}, {"queues", queues}, {"memory", memory}}});
  unordered.reset();
  return status;
}
