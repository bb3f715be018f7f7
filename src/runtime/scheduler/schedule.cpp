#include "runtime/scheduler/schedule.hpp"

#include "runtime/commands/enqueue.hpp"
#include "runtime/scheduler/host_pool.hpp"
#include "runtime/scheduler/timeline.hpp"
#include "runtime/trace/span.hpp"
#include "runtime/window/window.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

thread_local std::vector<std::function<void()>>* deferred_steps = nullptr;

/// Whether the command can go to the stream without the host waiting for `earlier`.
bool can_follow(const stream& on, std::span<const fence> earlier) {
  return std::ranges::all_of(earlier, [&](const fence& each) {
    return each.resolved() &&
           (each.known_finished() || &each.where().on->context() == &on.context());
  });
}

position issue(stream& on, const command& next, std::span<const fence> earlier) {
  std::vector<ur::event> events;
  std::vector<ur_event_handle_t> waits;
  for (const fence& each : earlier) {
    const position& where = each.where();
    if (where.on.get() == &on || where.known_finished()) continue;
    waits.push_back(events.emplace_back(where.on->event_after(where.number)).get());
  }

  const auto* const kernel = std::get_if<kernel_action>(&next.what);
  launch_window* const window =
      kernel && waits.empty() && !next.kept && !next.times && may_be_joined(*kernel)
          ? launch_window::of(on)
          : nullptr;
  stream::turn turn(on, window != nullptr);
  if (window && window->take(*kernel, turn)) return turn.commit({}, next.watched);

  events_wanted wanted = events_wanted::none;
  // Without the device's times, the moment of the call is the best there is.
  const bool device_times =
      next.times && (on.profiles() || std::holds_alternative<replay_action>(next.what));
  if (next.times && !device_times) next.times->note_reached();
  if (device_times)
    wanted = events_wanted::first_and_last;
  else if (next.kept || (next.watched && turn.expects_watcher()))
    wanted = events_wanted::last;
  command_events made;
  try {
    made = enqueue(next.what, turn, waits, wanted);
    if (device_times) next.times->note_events(made);
  } catch (...) {
    turn.abandon();
    throw;
  }
  if (next.kept) turn.keep(next.kept);
  if (window) window->note_time();
  if (std::holds_alternative<no_action>(next.what)) turn.note_barrier();
  return turn.commit(std::move(made.last), next.watched);
}

/// A command that could not go to its stream when it was submitted.
class held_command final : public task {
public:
  held_command(stream& on, command next) : stream_(&on), command_(std::move(next)) {}

private:
  void ready(fence_list earlier) noexcept override {
    if (!std::holds_alternative<host_action>(command_.what) && can_follow(*stream_, earlier)) {
      resolve(try_issue(earlier));
      return;
    }
    run_on_host([self = ref<held_command>(this), earlier = std::move(earlier)] {
      self->run_after(earlier);
    });
  }

  template <class Step> bool attempt(const Step& step) noexcept {
    try {
      step();
      return true;
    } catch (...) {
      stream_->errors().add_current();
      return false;
    }
  }

  position try_issue(std::span<const fence> earlier) noexcept {
    command next = std::exchange(command_, {});
    next.watched = next.watched && watched;
    position reached;
    if (auto* kernel = std::get_if<kernel_action>(&next.what))
      attempt([&] { kernel->take_best_code(0); });
    // What follows a failed command must still come after that command's dependencies.
    const command empty{.kept = next.kept, .times = next.times};
    if (!attempt([&] { reached = issue(*stream_, next, earlier); }) &&
        !attempt([&] { reached = issue(*stream_, empty, earlier); }))
      for (const fence& each : earlier) attempt([&] { each.wait(); });
    return reached;
  }

  void run_after(std::span<const fence> earlier) noexcept {
    const auto* host = std::get_if<host_action>(&command_.what);
    for (const fence& each : earlier)
      if (host || !can_follow(*stream_, {&each, 1})) attempt([&] { each.wait(); });
    if (!host) {
      resolve(try_issue(earlier));
      return;
    }

    race_detector::observe();
    running_ = true;
    if (command_.times) attempt([&] { command_.times->note_started(); });
    attempt([&] { host->call->run(*stream_); });
    if (command_.times) attempt([&] { command_.times->note_ended(); });

    std::vector<std::function<void()>> steps;
    deferred_steps = &steps;
    command_ = {};
    deferred_steps = nullptr;
    resolve();
    for (const auto& step : steps) step();
  }

  const ref<stream> stream_;
  command command_;
};

fence issue_or_hold(stream& on, command&& next, std::span<const fence> earlier) {
  if (!std::holds_alternative<host_action>(next.what) && can_follow(on, earlier))
    return issue(on, next, earlier);
  if (next.times) next.times->note_submitted();
  // A copy, since the original's memory may be the submitter's stack.
  const ref<task> held = new held_command(on, next);
  // The task must be the one to destroy the program's function, before it counts as finished.
  next = {};
  held->start(earlier);
  return held;
}

} // namespace

fence schedule(stream& on, command&& next, std::span<const fence> earlier) {
  if (!trace::times_commands() || !next.traced || std::holds_alternative<no_action>(next.what))
    return issue_or_hold(on, std::move(next), earlier);
  if (!next.times) next.times = make_ref<timing>(&on.context(), &on.device());
  const ref<timing> times = next.times;
  const trace_label label(next.what);
  fence end = issue_or_hold(on, std::move(next), earlier);
  trace_command(on, label, times, end);
  return end;
}

fence schedule_after(stream& on, std::span<const fence> earlier) {
  const ref<task> held = new held_command(on, {.watched = true});
  held->start(earlier);
  return held;
}

bool defer_past_host_task(std::function<void()> step) {
  if (deferred_steps) deferred_steps->push_back(std::move(step));
  return deferred_steps != nullptr;
}

} // namespace falx::runtime
