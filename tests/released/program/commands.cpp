// Events, barriers and the commands on USM.
#include "parts.hpp"

#include <atomic>

namespace {

void check_usm(sycl::queue& queue) {
  const sycl::context context = queue.get_context();
  int* const host = sycl::malloc_host<int>(8, context);
  int* const device = sycl::aligned_alloc_device<int>(256, 8, queue.get_device(), context);
  CHECK(reinterpret_cast<std::uintptr_t>(device) % 256 == 0);
  CHECK(sycl::get_pointer_type(host + 1, context) == sycl::usm::alloc::host);
  CHECK(sycl::get_pointer_device(device, context) == queue.get_device());

  const sycl::event cleared = queue.memset(device, 0, 8 * sizeof(int));
  const sycl::event filled = queue.fill(device, 7, 3, cleared);
  queue.prefetch(device, 8);
  queue.mem_advise(device, 8, 0);
  queue.copy(device, host, 8, {cleared, filled}).wait();
  CHECK(host[2] == 7 && host[3] == 0);
  sycl::free(host, context);
  sycl::free(device, queue);

  using allocator = sycl::usm_allocator<int, sycl::usm::alloc::shared>;
  const std::vector<int, allocator> numbers(5, 2, allocator(queue));
  CHECK(sycl::get_pointer_type(numbers.data(), context) == sycl::usm::alloc::shared);
}

void check_events(const sycl::device& device) {
  namespace info = sycl::info;
  sycl::queue queue(device, sycl::property::queue::enable_profiling());
  std::atomic<bool> open{false};
  std::atomic<int> steps{0};
  const auto step = [&](int number, const std::vector<sycl::event>& earlier) {
    return queue.submit([&](sycl::handler& group) {
      group.depends_on(earlier);
      group.host_task([&, number] {
        while (!open) {
        }
        CHECK(steps++ == number);
      });
    });
  };
  const sycl::event first = step(0, {});
  const sycl::event second = step(1, {first});
  CHECK(second.get_wait_list() == std::vector{first} && !queue.ext_oneapi_empty());
  queue.ext_oneapi_submit_barrier();
  queue.ext_oneapi_submit_barrier({step(2, {})});
  const sycl::event third = step(3, {});
  queue.submit([&](sycl::handler& group) { group.ext_oneapi_barrier({third}); });
  step(4, {});
  queue.submit([](sycl::handler& group) { group.ext_oneapi_barrier(); });
  const sycl::event last = step(5, {});
  open = true;

  sycl::event::wait({first, second});
  CHECK(steps >= 2);
  sycl::event::wait_and_throw({third, last});
  last.wait_and_throw();
  CHECK(steps == 6 && last.get_backend() == queue.get_backend());
  for (const sycl::event& done : {last, sycl::event(), sycl::event(derived<sycl::event>())})
    CHECK(done.get_info<info::event::command_execution_status>() ==
          info::event_command_status::complete);
  const auto start = last.get_profiling_info<info::event_profiling::command_start>();
  CHECK(last.get_profiling_info<info::event_profiling::command_submit>() <= start &&
        start <= last.get_profiling_info<info::event_profiling::command_end>());
}

} // namespace

void check_commands(sycl::queue& queue) {
  check_usm(queue);
  check_events(queue.get_device());
}
