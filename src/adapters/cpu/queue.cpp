#include "adapters/cpu/queue.hpp"

#include "adapters/cpu/context.hpp"
#include "adapters/cpu/device.hpp"
#include "adapters/cpu/event.hpp"
#include "adapters/cpu/program.hpp"

#include <memory_resource>

namespace falx::cpu {

using adapter::ref;
using adapter::submission;

queue::queue(context& owner, device& target_device, ur_queue_flags_t queue_flags)
    : adapter::queue(owner, target_device, queue_flags),
      line_(stream::acquire(team::of(target_device.units))) {}

queue::~queue() { line_.recycle(); }

ref<adapter::event> queue::launch(const adapter::launch_operation& operation,
                                  const submission& order) {
  return submit(prepare_launch(operation), order);
}

ref<adapter::event> queue::copy(const adapter::copy_operation& operation, const submission& order) {
  return submit(operation, order);
}

ref<adapter::event> queue::fill(const adapter::fill_operation& operation, const submission& order) {
  return submit(operation, order);
}

ref<adapter::event> queue::mark(const submission& order) { return submit({}, order); }

void queue::finish() { wait(end()); }

void queue::wait(milestone reached) {
  line_.wait(reached.ticket);
  static_cast<context&>(*home).unload_finished_code();
  line_.report_failure();
}

ref<adapter::event> queue::submit(const task& action, const submission& order,
                                  std::shared_ptr<timing> times) {
  alignas(milestone) std::byte room[32 * sizeof(milestone)];
  std::pmr::monotonic_buffer_resource arena(room, sizeof room, std::pmr::new_delete_resource());
  std::pmr::vector<milestone> after(&arena);
  for (ur_event_handle_t handle : order.waits) {
    const milestone needed = static_cast<event*>(handle)->end;
    if (needed.line != &line_ && !needed.reached()) after.push_back(needed);
  }

  if (!times && order.wants_event &&
      (profiles() || order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP))
    times = std::make_shared<timing>(adapter::host_time());
  ref<event> done =
      order.wants_event ? adapter::make<event>(*this, order.type, times) : ref<event>();

  const bool adds_nothing =
      std::holds_alternative<std::monostate>(action) && after.empty() && !times;
  const milestone end = adds_nothing ? line_.end() : line_.push(action, after, std::move(times));
  if (done) done->end = end;
  return done;
}

} // namespace falx::cpu
