// Selectors, platforms, contexts, the making of queues, and native objects.
#include "parts.hpp"

#include <sycl/ext/falx/device_report.hpp>

#include <algorithm>
#include <sstream>

namespace {

struct picky_selector : sycl::device_selector {
  int operator()(const sycl::device& candidate) const override {
    return candidate.get_backend() == sycl::backend::native_cpu ? 1 : -1;
  }
};

template <class Selector> int score_of(const sycl::device& device) {
  const std::unique_ptr<sycl::device_selector> selector = std::make_unique<Selector>();
  CHECK(dynamic_cast<const Selector*>(selector.get()));
  CHECK(Selector()(device) == (*selector)(device));
  return (*selector)(device);
}

void check_selectors(const sycl::device& cpu) {
  CHECK(picky_selector().select_device() == cpu);
  CHECK(score_of<sycl::default_selector>(cpu) == sycl::default_selector_v(cpu));
  CHECK(score_of<sycl::cpu_selector>(cpu) >= 0);
  CHECK(score_of<sycl::gpu_selector>(cpu) < 0 && sycl::gpu_selector_v(cpu) < 0);
  CHECK(score_of<sycl::accelerator_selector>(cpu) < 0 && sycl::accelerator_selector_v(cpu) < 0);
  CHECK(sycl::device(sycl::aspect_selector({sycl::aspect::cpu}, {sycl::aspect::gpu})).is_cpu());
  CHECK(sycl::aspect_selector(std::vector{sycl::aspect::gpu})(cpu) < 0);
  CHECK_THROWS(runtime, sycl::device([](const sycl::device&) { return -1; }));
}

void check_platform(const sycl::device& cpu) {
  CHECK(cpu.is_cpu() && !cpu.is_gpu() && !cpu.is_accelerator() && cpu.has(sycl::aspect::fp64));
  CHECK(sycl::device() == derived<sycl::device>() && sycl::platform() == derived<sycl::platform>());
  CHECK(sycl::device::get_devices(sycl::info::device_type::cpu).at(0) == cpu);
  CHECK(!cpu.has_extension("none_such"));

  const sycl::platform platform = cpu.get_platform();
  const std::vector<sycl::platform> all = sycl::platform::get_platforms();
  CHECK(std::count(all.begin(), all.end(), platform) == 1);
  CHECK(platform.get_devices().at(0) == cpu && platform.get_backend() == cpu.get_backend());
  CHECK(platform.has(sycl::aspect::cpu) && !platform.has_extension("none_such"));
  CHECK(platform.khr_get_default_context() == platform.ext_oneapi_get_default_context());

  std::ostringstream text;
  text << cpu.get_backend();
  CHECK(text.str() == "native_cpu");

  CHECK(cpu.ext_oneapi_can_access_peer(cpu));
  cpu.ext_oneapi_enable_peer_access(cpu);
  cpu.ext_oneapi_disable_peer_access(cpu);
}

void check_report(const sycl::device& cpu) {
  namespace falx = sycl::ext::falx;
  CHECK(falx::get_label(cpu) == "[native_cpu:cpu:0]");
  CHECK(std::strcmp(falx::get_name(sycl::aspect::fp64), "fp64") == 0);
  CHECK(!falx::get_absences().empty());
  for (const falx::absence& missing : falx::get_absences())
    CHECK(missing.label.at(0) == '[' && falx::to_string(missing).find(missing.reason) != 0);
  CHECK(falx::to_string({falx::absence::kind::device, "[a]", "b", "c", "d"}) ==
        "[a] b\n    reason: c\n    remedy: d");
}

void check_partitions(const sycl::device& cpu) {
  using how = sycl::info::partition_property;
  if (cpu.get_info<sycl::info::device::partition_max_sub_devices>() < 2) return;
  const auto units = cpu.get_info<sycl::info::device::max_compute_units>();
  CHECK(cpu.create_sub_devices<how::partition_equally>(1).size() == units);
  const auto parts =
      cpu.create_sub_devices<how::partition_by_counts>(std::vector<std::size_t>{1, 1});
  CHECK(parts.size() == 2 && parts[1].get_info<sycl::info::device::parent_device>() == cpu);
  CHECK_THROWS(feature_not_supported, cpu.create_sub_devices<how::partition_by_affinity_domain>(
                                          sycl::info::partition_affinity_domain::not_applicable));
}

/// How many errors reach `count` when a host task of the queue throws.
int errors_of(sycl::queue queue, int& count) {
  count = 0;
  queue.submit([](sycl::handler& group) { group.host_task([] { throw 1; }); });
  queue.wait_and_throw();
  return count;
}

template <class Context, class Queue> void check_constructors(const sycl::device& cpu) {
  int count = 0;
  const sycl::async_handler counter = [&](sycl::exception_list errors) { count += errors.size(); };
  const sycl::property_list ordered{sycl::property::queue::in_order()};
  const sycl::property_list none;
  const std::vector<sycl::device> list{cpu, cpu};

  for (const sycl::context& made :
       {Context(none), Context(cpu), Context(cpu.get_platform()), Context(list)}) {
    CHECK(made.get_devices().size() == 1 &&
          made.get_platform().get_backend() == made.get_backend());
    CHECK(!made.has_property<sycl::property::queue::in_order>());
  }
  for (const sycl::context& made : {Context(counter), Context(cpu, counter),
                                    Context(cpu.get_platform(), counter), Context(list, counter)})
    CHECK(errors_of(sycl::queue(made, made.get_devices().at(0)), count) == 1);

  const sycl::context own(cpu);
  for (const sycl::queue& made : {Queue(ordered), Queue(cpu, ordered), Queue(own, cpu, ordered)})
    CHECK(made.is_in_order() && made.has_property<sycl::property::queue::in_order>());
  for (const sycl::queue& made : {Queue(counter), Queue(cpu, counter), Queue(own, cpu, counter),
                                  Queue(own, sycl::cpu_selector_v, counter)})
    CHECK(!made.is_in_order() && errors_of(made, count) == 1);
}

void check_native_objects(sycl::queue& queue) {
  constexpr auto native = sycl::backend::native_cpu;
  const sycl::device cpu = queue.get_device();
  const sycl::context context = queue.get_context();
  CHECK(sycl::make_device<native>(sycl::get_native<native>(cpu)) == cpu);
  CHECK(sycl::make_platform<native>(sycl::get_native<native>(cpu.get_platform())) ==
        cpu.get_platform());
  CHECK(sycl::make_context<native>(sycl::get_native<native>(context)).get_devices().at(0) == cpu);
  CHECK_THROWS(backend_mismatch, sycl::get_native<sycl::backend::hip>(queue));

  int count = 0;
  sycl::queue twin = sycl::make_queue<native>(sycl::get_native<native>(queue), context,
                                              [&](sycl::exception_list) { ++count; });
  CHECK(errors_of(twin, count) == 1);
  int* const memory = sycl::malloc_device<int>(4, queue);
  const sycl::event filled = twin.fill(memory, 6, 4);
  const sycl::event adopted = sycl::make_event<native>(sycl::get_native<native>(filled), context);
  {
    sycl::buffer<int> wrapped = sycl::make_buffer<native, int>(memory, context, adopted);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor used(wrapped, group, sycl::read_only);
      group.host_task([=](const sycl::interop_handle& interop) {
        CHECK(interop.get_backend() == native && interop.get_native_mem<native>(used) == memory);
        CHECK(interop.get_native_device<native>() == sycl::get_native<native>(cpu));
        CHECK(interop.get_native_context<native>() == sycl::get_native<native>(context));
      });
    });
    CHECK(wrapped.size() == 4 && wrapped.get_host_access()[3] == 6);
  }
  void* stream = nullptr;
  const auto ask = [&](sycl::interop_handle interop) {
    stream = interop.get_native_queue<native>();
  };
  if (throws(sycl::errc::feature_not_supported, [&] {
        queue.submit([&](sycl::handler& group) { group.ext_codeplay_enqueue_native_command(ask); });
      }))
    queue.submit([&](sycl::handler& group) { group.host_task(ask); });
  queue.wait();
  CHECK(stream == sycl::get_native<native>(queue));
  sycl::free(memory, queue);
}

} // namespace

void check_devices(sycl::queue& queue) {
  const sycl::device cpu = queue.get_device();
  CHECK(queue.get_backend() == sycl::backend::native_cpu);
  check_selectors(cpu);
  check_platform(cpu);
  check_report(cpu);
  check_partitions(cpu);
  check_constructors<sycl::context, sycl::queue>(cpu);
  check_constructors<derived<sycl::context>, derived<sycl::queue>>(cpu);
  check_native_objects(queue);
}
