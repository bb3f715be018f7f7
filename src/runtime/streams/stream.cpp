#include "runtime/streams/stream.hpp"

#include "abi/launch.hpp"
#include "runtime/printing/reports.hpp"
#include "runtime/streams/courier.hpp"
#include "runtime/usm/device_memory.hpp"
#include "support/race_detector.hpp"

#include <algorithm>
#include <bit>

namespace falx::runtime {
namespace {

// A program that never waits must not pile events up: each this many, the finished ones are
// dropped.
constexpr std::size_t marks_between_polls = 32;

std::atomic<unsigned> streams_made{0};

} // namespace

stream::stream(ref<context_impl> context, ref<device_impl> device, ur::queue handle, bool profiles,
               ref<async_errors> errors)
    : context_(std::move(context)), device_(std::move(device)), handle_(std::move(handle)),
      profiles_(profiles), errors_(std::move(errors)), serial_(++streams_made) {}

stream::~stream() {
  try {
    wait(last());
  } catch (const sycl::exception&) {
    errors_->add_current();
  }
  if (is_on_couriers_route_) courier::remove(*this);
}

void stream::send_held() {
  if (!holds_) return;
  turn own(*this, std::unique_lock(mutex_));
  backlog_->send(own);
}

bool stream::try_to_send_held(bool only_if_overdue) {
  if (!holds_) return true;
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  turn own(*this, std::move(lock));
  if (!only_if_overdue || backlog_->is_overdue()) backlog_->send(own);
  return true;
}

const stream::mark* stream::find_mark(ticket number) const {
  const auto found = std::ranges::lower_bound(marks_, number, {}, &mark::number);
  return found == marks_.end() ? nullptr : &*found;
}

const stream::mark& stream::mark_for(ticket number) {
  if (const mark* found = find_mark(number)) return *found;
  ur::event event;
  FALX_UR(*device_, urEnqueueEventsWait, handle(), 0, nullptr, event.out());
  return marks_.emplace_back(sent_, std::move(event));
}

bool stream::has_finished(const mark& which) const {
  ur_event_status_t status{};
  FALX_UR(*device_, urEventGetInfo, which.event.get(), UR_EVENT_INFO_COMMAND_EXECUTION_STATUS,
          sizeof status, &status, nullptr);
  return status == UR_EVENT_STATUS_COMPLETE || status == UR_EVENT_STATUS_ERROR;
}

void stream::advance(ticket number, std::vector<ref<shared_object>>& released) {
  if (may_report_.load(std::memory_order_relaxed))
    if (const auto failure = drain_reports(*context_)) errors_->add(*failure);
  if (known_finished(number)) return;
  while (!marks_.empty() && marks_.front().number <= number) marks_.pop_front();
  for (; !kept_.empty() && kept_.front().number <= number; kept_.pop_front())
    released.push_back(std::move(kept_.front().object));
  finished_.store(number, std::memory_order_release);
}

void stream::note_finished(ticket number) {
  std::vector<ref<shared_object>> released;
  const std::lock_guard lock(mutex_);
  advance(number, released);
}

bool stream::poll(ticket number) {
  if (known_finished(number)) return true;
  send_held();
  std::vector<ref<shared_object>> released;
  const std::lock_guard lock(mutex_);
  const mark& next = mark_for(number);
  if (has_finished(next)) {
    advance(next.number, released);
    return true;
  }
  FALX_UR(*device_, urQueueFlush, handle());
  return known_finished(number);
}

void stream::wait(ticket number) {
  if (known_finished(number)) return;
  send_held();
  ur::event event;
  if (number != last()) {
    const std::lock_guard lock(mutex_);
    if (known_finished(number)) return;
    // Callers free memory after a wait, so nothing but the wait itself may fail.
    if (const mark* next = find_mark(number);
        next && urEventRetain(next->event.get()) == UR_RESULT_SUCCESS) {
      event = ur::event(next->event.get());
      number = next->number;
    }
  }
  if (!event) {
    finish();
    return;
  }
  const ur_event_handle_t awaited[] = {event.get()};
  FALX_UR(*device_, urEventWait, 1, awaited);
  note_finished(number);
}

void stream::finish() {
  const ticket number = last();
  send_held();
  const ur_result_t result = urQueueFinish(handle());
  // What a failed kernel has printed explains the failure, so it is collected first.
  note_finished(number);
  ur::check(result, "urQueueFinish", *device_);
}

ur::event stream::event_after(ticket number) {
  send_held();
  const std::lock_guard lock(mutex_);
  ur_event_handle_t event = mark_for(number).event.get();
  FALX_UR(*device_, urQueueFlush, handle());
  FALX_UR(*device_, urEventRetain, event);
  return ur::event(event);
}

stream::turn::turn(stream& target, bool may_join_backlog) : stream_(target), lock_(target.mutex_) {
  if (target.holds_.load(std::memory_order_relaxed)) {
    if (may_join_backlog) return;
    target.backlog_->send(*this);
  }
  // The program still holds the previous command's event: this is the last chance to mark its end.
  const ticket previous = target.last();
  const bool is_awaited = is_watched(previous, previous) && !target.known_finished(previous);
  if (is_awaited) target.mark_for(previous);
  // A program that marks places with barriers has no use for the events of other commands.
  target.expects_watcher_ = is_awaited && !target.was_barrier_;
  target.was_barrier_ = false;

  std::size_t& limit = target.marks_before_poll_;
  limit = std::min(limit, target.marks_.size() + marks_between_polls);
  if (target.marks_.size() < limit) return;
  const auto unfinished = std::ranges::partition_point(
      target.marks_, [&](const mark& each) { return target.has_finished(each); });
  if (unfinished != target.marks_.begin()) target.advance(std::prev(unfinished)->number, released_);
  limit = target.marks_.size() + marks_between_polls;
}

bool stream::turn::is_watched(ticket first, ticket last) const {
  for (ticket number = first; number <= last; ++number)
    if (stream_.watched_[number % most_held].load(std::memory_order_relaxed) == number) return true;
  return false;
}

void stream::turn::note_sent(ticket first, ticket last) {
  stream_.sent_ = last;
  if (is_watched(first, last)) stream_.mark_for(last);
}

bool stream::turn::set_holding(bool holds) {
  if (holds == stream_.holds_.load(std::memory_order_relaxed)) return true;
  if (holds && !std::exchange(stream_.is_on_couriers_route_, true)) courier::add(stream_);
  stream_.holds_ = holds;
  return !holds || courier::call();
}

void* stream::turn::scratch(std::size_t bytes) {
  if (bytes <= stream_.scratch_bytes_) return stream_.scratch_;
  bytes = std::bit_ceil(std::max<std::size_t>(bytes, 65536));
  const auto memory =
      make_ref<device_memory>(stream_.context(), stream_.device(), bytes, abi::max_alignment);
  const std::uint32_t zero = 0;
  FALX_UR(stream_.device(), urEnqueueUSMFill, stream_.handle(), memory->data(), sizeof zero, &zero,
          abi::scratch_header_bytes, 0, nullptr, nullptr);
  if (stream_.scratch_owner_) keep(stream_.scratch_owner_);
  stream_.scratch_owner_ = memory.get();
  stream_.scratch_bytes_ = bytes;
  return stream_.scratch_ = memory->data();
}

void stream::turn::keep(ref<shared_object> object) {
  stream_.kept_.push_back({stream_.last() + 1, std::move(object)});
}

void stream::turn::abandon() noexcept { urQueueFinish(stream_.handle()); }

position stream::turn::commit(ur::event event, bool watched) {
  const ticket number = stream_.last() + 1;
  // Without the event, what is kept only goes later.
  if (!event && !stream_.kept_.empty() && stream_.kept_.back().number == number &&
      !stream_.holds_.load(std::memory_order_relaxed) && !stream_.find_mark(number))
    urEnqueueEventsWait(stream_.handle(), 0, nullptr, event.out());
  race_detector::publish();
  stream_.last_.store(number, std::memory_order_release);
  stream_.watched_[number % most_held].store(watched ? number : 0, std::memory_order_relaxed);
  if (!stream_.holds_.load(std::memory_order_relaxed)) stream_.sent_ = number;
  if (event) stream_.marks_.emplace_back(number, std::move(event));
  return {&stream_, number};
}

} // namespace falx::runtime
