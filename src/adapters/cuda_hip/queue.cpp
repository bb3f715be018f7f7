#include "adapters/cuda_hip/queue.hpp"

#include "adapters/cuda_hip/context.hpp"
#include "adapters/cuda_hip/kernel.hpp"
#include "adapters/cuda_hip/platform.hpp"
#include "adapters/cuda_hip/transfers.hpp"

namespace falx::adapter::cuda_hip {
namespace {

/// Whether an out-of-order queue may run it beside earlier work.
bool is_independent(const submission& order) {
  switch (order.type) {
  case UR_COMMAND_EVENTS_WAIT: return !order.waits.empty();
  case UR_COMMAND_EVENTS_WAIT_WITH_BARRIER:
  case UR_COMMAND_TIMESTAMP_RECORDING_EXP:
  case UR_COMMAND_USM_FILL_2D: // It can be several operations, of which only the first has waits.
    return false;
  default: return true;
  }
}

event& event_of(ur_event_handle_t handle) { return *static_cast<event*>(handle); }

constexpr ur_queue_flags_t default_stream_flags =
    UR_QUEUE_FLAG_USE_DEFAULT_STREAM | UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM;

} // namespace

queue::queue(context& owner, device& target_device, ur_queue_flags_t queue_flags)
    : adapter::queue(owner, target_device, queue_flags), device_(target_device),
      streams_(target_device, queue_flags), exposed_(queue_flags & default_stream_flags) {}

queue::queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
             stream_handle adopted, bool owned)
    : adapter::queue(owner, target_device, queue_flags), device_(target_device),
      streams_(target_device, adopted, owned), exposed_(true) {}

stream_place queue::choose_place(const submission& order) {
  if (!streams_.spreads() || !is_independent(order)) return streams_.ordered();
  for (ur_event_handle_t handle : order.waits)
    if (const event& earlier = event_of(handle); earlier.source.get() == this)
      if (const auto place = streams_.behind(earlier.place())) return *place;
  return streams_.independent();
}

template <class Work> event_points queue::enqueue(const submission& order, Work work) {
  const auto scope = device_.enter();
  const bool timed =
      order.wants_event && (profiles() || order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP);
  // Another thread's work must not come between the two markers of a timed operation.
  std::unique_lock lock(streams_.mutex, std::defer_lock);
  if (profiles() || streams_.spreads()) lock.lock();

  event_points points{.place = choose_place(order)};
  stream_handle stream = points.place.stream;
  for (ur_event_handle_t handle : order.waits) {
    const event& earlier = event_of(handle);
    const bool same_stream = earlier.source.get() == this && earlier.place().stream == stream;
    if (!same_stream && !earlier.known_complete()) driver::order_after(stream, earlier.end());
  }

  primary_context& primary = device_.primary();
  if (timed) {
    points.submitted = primary->clock.now();
    points.start = primary->timed_markers.record(stream);
  }
  work(stream);
  points.staged = device_.family().pageable_copies.count();
  if (timed && order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP)
    points.end = points.start;
  else if (order.wants_event)
    points.end = (timed ? primary->timed_markers : primary->markers).record(stream);
  return points;
}

template <class Work> ref<adapter::event> queue::submit(const submission& order, Work work) {
  event_points points = enqueue(order, work);
  if (!order.wants_event) return {};
  return make<event>(*this, order.type, std::move(points));
}

void queue::copy_on(stream_handle stream, const copy_operation& box) {
  device_.family().pageable_copies.copy(device_, stream, box, !exposed_);
}

ref<adapter::event> queue::launch(const launch_operation& operation, const submission& order) {
  return submit(order, [&](stream_handle stream) {
    if (!has_large_closure(operation))
      return prepared_launch(device_, operation, nullptr).start(stream);
    // No other thread's closure may come between this one and its kernel.
    const std::scoped_lock lock(streams_.mutex);
    const void* closure = closures_[stream].store(static_cast<context&>(*home).memory(), device_,
                                                  stream, operation.closure);
    prepared_launch(device_, operation, closure).start(stream);
  });
}

ref<adapter::event> queue::copy(const copy_operation& box, const submission& order) {
  return submit(order, [&](stream_handle stream) { copy_on(stream, box); });
}

ref<adapter::event> queue::fill(const fill_operation& rows, const submission& order) {
  return submit(order, [&](stream_handle stream) {
    split_fill(
        rows, [stream](const driver::element_fill& step) { driver::fill(stream, step); },
        [this, stream](const copy_operation& step) { copy_on(stream, step); });
  });
}

ref<adapter::event> queue::mark(const submission& order) {
  return submit(order, [](stream_handle) {});
}

ref<adapter::event> queue::hint(const hint_operation& range, const submission& order) {
  return submit(order, [&](stream_handle stream) {
    if (driver::locate(range.address).kind == driver::memory_kind::managed)
      driver::hint(stream, device_.ordinal, range);
  });
}

ref<adapter::event> queue::run_native(ur_exp_enqueue_native_command_function_t add_work, void* data,
                                      const submission& order) {
  native();
  return submit(order, [&](stream_handle) { add_work(this, data); });
}

ref<adapter::event> queue::run(const submission& order,
                               const std::function<void(stream_handle)>& work) {
  return submit(order, std::cref(work));
}

void queue::deliver_downloads(std::uint64_t staged) {
  staging& copies = device_.family().pageable_copies;
  streams_.for_each([&](stream_handle stream) { copies.settle_on(stream, staged); });
  copies.deliver();
}

void queue::finish() {
  const auto scope = device_.enter();
  const std::uint64_t staged = device_.family().pageable_copies.count();
  streams_.wait();
  deliver_downloads(staged);
}

bool queue::mark_ends(std::vector<marker>& ends) {
  const auto scope = device_.enter();
  const std::vector<stream_handle> streams = streams_.busy();
  for (stream_handle stream : streams) ends.push_back(device_.primary()->markers.record(stream));
  return !streams.empty();
}

bool queue::idle() {
  const auto scope = device_.enter();
  const std::uint64_t staged = device_.family().pageable_copies.count();
  if (!streams_.busy().empty()) return false;
  deliver_downloads(staged);
  return true;
}

ur_native_handle_t queue::native() {
  const auto scope = device_.enter();
  if (!exposed_.exchange(true)) device_.family().pageable_copies.settle_all();
  return reinterpret_cast<ur_native_handle_t>(streams_.collapse());
}

} // namespace falx::adapter::cuda_hip
