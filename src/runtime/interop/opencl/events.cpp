// OpenCL's events, both ways. One that a program hands over may be a user event that never
// completes, so no queue waits for it: the commands that follow it are held back instead.
#include "runtime/interop/opencl/library.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/scheduler/host_pool.hpp"

#include <sycl/interop.hpp>

namespace falx::runtime::opencl {
namespace {

class foreign_events final : public task {
public:
  explicit foreign_events(std::vector<cl_event> events)
      : events_(std::move(events)), left_(events_.size() + 1) {}

  /// Throws if the driver refuses an event.
  void watch() {
    for (cl_event each : events_) {
      if (auto* const source =
              ask<cl_command_queue>(api().clGetEventInfo, each, CL_EVENT_COMMAND_QUEUE))
        check(api().clFlush(source), "clFlush");
      auto self = std::make_unique<ref<foreign_events>>(this);
      check(api().clSetEventCallback(each, CL_COMPLETE, note_end, self.get()),
            "clSetEventCallback");
      std::ignore = self.release();
    }
    start({});
  }

private:
  void ready(fence_list) noexcept override {
    if (--left_ == 0) resolve();
  }

  /// A callback must not block, as the commands that it lets go may.
  static void note_end(cl_event, cl_int, void* data) {
    const std::unique_ptr<ref<foreign_events>> self(static_cast<ref<foreign_events>*>(data));
    run_on_host([task = *self] { task->ready({}); });
  }

  const std::vector<cl_event> events_;
  std::atomic<std::size_t> left_;
};

} // namespace
} // namespace falx::runtime::opencl

namespace sycl::detail {

using namespace ::falx::runtime;

event adopt_opencl_events(list_view<cl_event> natives, const context& owner) {
  using namespace ::falx::runtime::opencl;
  context_impl& home = *impl_of(owner);
  expect(backend::opencl, home.platform());
  std::vector<ref<shared_object>> origins;
  for (cl_event each : natives) {
    expect_context(ask<cl_context>(api().clGetEventInfo, each, CL_EVENT_CONTEXT), home, "event");
    origins.emplace_back(share(each).get());
  }
  const auto end = make_ref<foreign_events>(natives);
  end->watch();
  const auto made = make_ref<event_impl>(*private_stream(home, home.devices().front()),
                                         ref<task>(end.get()), nullptr, std::span<const event>());
  made->origins = std::move(origins);
  return {from_impl, made};
}

owned_list<cl_event> opencl_natives_of(const event& object) {
  using namespace ::falx::runtime::opencl;
  std::vector<cl_event> natives;
  for (const ref<shared_object>& each : impl_of(object)->origins)
    natives.push_back(retained(static_cast<held<cl_event>&>(*each).handle));
  if (natives.empty() && impl_of(object)->home())
    natives.push_back(from_number<cl_event>(native_of(backend::opencl, object)));
  return natives;
}

} // namespace sycl::detail
