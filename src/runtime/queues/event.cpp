#include "runtime/queues/event_impl.hpp"

#include <sycl/device.hpp>

namespace falx::runtime {
namespace {

// Wait lists are cut here, or the last event of an endless chain would keep all of it alive.
constexpr unsigned deepest_wait_list = 256;

} // namespace

event_impl::event_impl(stream& home, fence end, ref<timing> times,
                       std::span<const sycl::event> earlier)
    : home_(&home), end_(std::move(end)), times_(std::move(times)) {
  for (const sycl::event& each : earlier) {
    const event_impl& other = *impl_of(each);
    if (other.end_.known_finished() || other.depth_ == deepest_wait_list) continue;
    wait_list_.push_back(each);
    depth_ = std::max(depth_, other.depth_ + 1);
  }
}

event_impl::~event_impl() {
  if (end_.source()) end_.source()->watched = false;
  if (end_.resolved() && end_.where().on) end_.where().on->unwatch(end_.where().number);
}

ur_event_handle_t event_impl::device_event() {
  std::call_once(device_event_made_, [&] {
    if (end().source()) end_.source()->wait_until_resolved();
    const position at = end_.where().on ? end_.where() : home_->tail();
    device_event_ = at.on->event_after(at.number);
  });
  return device_event_.get();
}

const timing& event_impl::times() const {
  if (!times_)
    fail(errc::invalid,
         "the event has no times: its queue needs property::queue::enable_profiling");
  return *times_;
}

} // namespace falx::runtime

namespace sycl {

using namespace ::falx::runtime;

event::event() : event(from_impl, make_ref<event_impl>()) {}

backend event::get_backend() const noexcept {
  return impl_->home() ? impl_->home()->device().platform().backend() : device().get_backend();
}

owned_list<event> event::wait_list() const { return impl_->wait_list(); }

void event::wait() const { impl_->end().wait(); }

void event::wait_and_throw() const {
  wait();
  if (impl_->home()) impl_->home()->errors().deliver();
}

template <>
FALX_API info::event_command_status event::get_info<info::event::command_execution_status>() const {
  using status = info::event_command_status;
  const fence& end = impl_->end();
  if (!end.resolved()) return end.source()->running() ? status::running : status::submitted;
  if (end.poll()) return status::complete;
  const auto& [on, number] = end.where();
  return on->known_finished(number - 1) ? status::running : status::submitted;
}

template <>
FALX_API std::uint64_t event::get_profiling_info<info::event_profiling::command_submit>() const {
  return impl_->times().submitted();
}

template <>
FALX_API std::uint64_t event::get_profiling_info<info::event_profiling::command_start>() const {
  const timing& times = impl_->times();
  wait();
  return times.started();
}

template <>
FALX_API std::uint64_t event::get_profiling_info<info::event_profiling::command_end>() const {
  const timing& times = impl_->times();
  wait();
  return times.ended();
}

} // namespace sycl
