#include "runtime/queues/queue_impl.hpp"

#include "runtime/buffers/buffer_use.hpp"
#include "runtime/kernels/journal.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/trace/span.hpp"
#include "runtime/window/window.hpp"

#include <sycl/queue.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

namespace oneapi_property = sycl::ext::oneapi::property::queue;
namespace intel_property = sycl::ext::intel::property::queue;

ur_queue_flags_t flags_of(const sycl::property_list& properties) {
  const bool low = properties.has_property<oneapi_property::priority_low>();
  const bool high = properties.has_property<oneapi_property::priority_high>();
  if (low + high + properties.has_property<oneapi_property::priority_normal>() > 1)
    fail(errc::invalid, "a queue cannot have more than one priority");
  const bool immediate = properties.has_property<intel_property::immediate_command_list>();
  const bool batched = properties.has_property<intel_property::no_immediate_command_list>();
  if (immediate && batched)
    fail(errc::invalid,
         "a queue cannot have both immediate_command_list and no_immediate_command_list");

  ur_queue_flags_t flags = 0;
  if (low) flags |= UR_QUEUE_FLAG_PRIORITY_LOW;
  if (high) flags |= UR_QUEUE_FLAG_PRIORITY_HIGH;
  if (immediate) flags |= UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE;
  if (batched) flags |= UR_QUEUE_FLAG_SUBMISSION_BATCHED;
  return flags;
}

/// Such a command may add work to the queue's native object, which is its first stream.
bool calls_program(const command_group& group) {
  if (group.submitted_graph) return group.submitted_graph->calls_program;
  return std::holds_alternative<host_action>(group.work.what) ||
         std::holds_alternative<native_action>(group.work.what);
}

} // namespace

queue_impl::queue_impl(ref<context_impl> context, ref<device_impl> device,
                       const ref<error_sink>& on_error, sycl::property_list properties,
                       ur::queue native)
    : context_(std::move(context)), device_(std::move(device)), properties_(std::move(properties)),
      in_order_(properties_.has_property<sycl::property::queue::in_order>()),
      profiles_(properties_.has_property<sycl::property::queue::enable_profiling>()),
      errors_(make_ref<async_errors>(on_error ? on_error : context_->async_handler())),
      // A kernel on the host's cores takes them all, so a second stream would only compete.
      spreads_(!in_order_ && !native && !uses_host_memory(*device_)) {
  if (!context_->contains(*device_))
    fail(errc::invalid, device_->description(), " is not in the queue's context");
  if (profiles_ && !device_->has(sycl::aspect::queue_profiling))
    fail(errc::feature_not_supported, device_->description(), " lacks aspect::queue_profiling");
  replay_journal(*context_, *device_);
  streams_.front() = make_stream(std::move(native));
  await_challengers(*device_);
}

ref<stream> queue_impl::make_stream(ur::queue native) const {
  const bool timed = !native && (profiles_ || trace::times_commands());
  if (!native) {
    ur_queue_properties_t request{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr,
                                  flags_of(properties_)};
    if (timed) request.flags |= UR_QUEUE_FLAG_PROFILING_ENABLE;
    FALX_UR(*device_, urQueueCreate, context_->handle(), device_->handle(), &request, native.out());
  }
  const auto made = make_ref<stream>(context_, device_, std::move(native), timed, errors_);
  launch_window::open_on(*made);
  return made;
}

stream& queue_impl::choose_stream(std::span<const fence> earlier) {
  if (!spreads_) return first_stream();
  // Behind a dependency, a command needs no event.
  for (const fence& each : earlier)
    if (each.resolved() && !each.known_finished() &&
        std::ranges::find(streams_, each.where().on) != streams_.end())
      return *each.where().on;
  const std::size_t chosen =
      least_busy_stream([&](std::size_t at) { return !streams_[at] || streams_[at]->known_idle(); },
                        [&](std::size_t at) { return last_uses_[at]; });
  if (!streams_[chosen]) streams_[chosen] = make_stream({});
  last_uses_[chosen] = ++uses_;
  return *streams_[chosen];
}

void queue_impl::add_everything(fence_list& earlier) const {
  order_.add_predecessors(barrier_kind::after_all, earlier);
  for (const ref<stream>& each : streams_)
    if (each && !each->known_idle()) earlier.emplace_back(each->tail());
}

sycl::event queue_impl::submit(sycl::detail::group_function function) {
  const std::uint64_t start = trace::enabled() ? trace::now() : 0;
  command_group group(*context_, *device_);
  group.queue = this;
  group.build(function);
  if (start == 0) return submit(group);

  const std::string name =
      concat("submit ", group.submitted_graph ? "graph" : name_of(group.work.what));
  sycl::event submitted = submit(group);
  trace::add_span("submit", name, start);
  return submitted;
}

sycl::event queue_impl::submit(command_group& group) {
  has_commands_.store(true, std::memory_order_relaxed);
  if (recording_to || std::ranges::any_of(group.earlier, [](const sycl::event& each) {
        return impl_of(each)->recorded_node();
      }))
    if (auto recorded = try_to_record.load()(*this, group)) return *recorded;

  fence_list earlier(group.arena());
  for (const sycl::event& each : group.earlier)
    if (const fence& end = impl_of(each)->end(); !end.known_finished()) earlier.push_back(end);

  if (command_batch* const graph = group.submitted_graph.get()) {
    const std::lock_guard lock(graph->mutex);
    const buffer_locks locks(graph->requirements, group.arena());
    return order(group, earlier, [&](stream& on, ref<timing>& times) {
      return graph->launch(on, earlier, profiles_, times);
    });
  }

  const buffer_locks locks(group.requirements, group.arena());
  add_conflicts(group.requirements, earlier);
  return order(group, earlier, [&](stream& on, ref<timing>& times) {
    if (profiles_) group.work.times = times = make_ref<timing>(context_, device_);
    group.work.watched = true;
    return schedule_with(group.requirements, on, std::move(group.work), earlier);
  });
}

template <class Launch>
sycl::event queue_impl::order(command_group& group, fence_list& earlier, const Launch& launch) {
  // The stream orders only what runs on it.
  const bool may_leave_stream =
      group.submitted_graph || std::holds_alternative<host_action>(group.work.what);
  const std::lock_guard lock(mutex_);
  if (group.barrier == barrier_kind::after_all || (in_order_ && may_leave_stream))
    add_everything(earlier);
  else
    order_.add_predecessors(group.barrier, earlier);

  stream& on = calls_program(group) ? first_stream() : choose_stream(earlier);
  ref<timing> times;
  fence end = launch(on, times);
  if (end.source() || (!in_order_ && group.barrier != barrier_kind::none))
    order_.record(group.barrier, end);
  else if (in_order_)
    order_.record(group.barrier, {});
  return {from_impl, make_ref<event_impl>(on, std::move(end), times, group.earlier)};
}

void queue_impl::wait() {
  if (recording_to)
    fail(errc::invalid, "a queue cannot be waited for while it is recording to a graph");
  std::array<std::byte, 256> room;
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  fence_list everything(&arena);
  std::array<stream*, streams_per_queue> streams{};
  {
    const std::lock_guard lock(mutex_);
    add_everything(everything);
    std::ranges::transform(streams_, streams.begin(), &ref<stream>::get);
  }
  // The last is likely to end last, and then the others cost nothing.
  std::optional<sycl::exception> failure;
  for (auto each = everything.rbegin(); each != everything.rend(); ++each) try {
      each->wait();
    } catch (const sycl::exception& cause) {
      // Host tasks go on running when the device is lost.
      if (!failure) failure = cause;
    }
  race_detector::observe();
  if (failure) throw sycl::exception(*failure);
  for (stream* each : streams)
    if (each && each->exposed()) each->finish();
}

void queue_impl::flush() {
  const std::lock_guard lock(mutex_);
  for (const ref<stream>& each : streams_)
    if (each) each->send_held();
}

bool queue_impl::idle() {
  fence_list everything;
  {
    const std::lock_guard lock(mutex_);
    add_everything(everything);
  }
  if (!std::ranges::all_of(everything, &fence::poll)) return false;
  race_detector::observe();
  return true;
}

} // namespace falx::runtime
