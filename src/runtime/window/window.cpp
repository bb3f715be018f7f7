#include "runtime/window/window.hpp"

#include "runtime/kernels/tuner.hpp"
#include "runtime/trace/span.hpp"
#include "support/race_detector.hpp"

namespace falx::runtime {
namespace {

/// The nanoseconds within which the next submission counts as prompt. A GPU takes about as long to
/// start a small kernel. A large one affords more, and has left the host's caches cold.
std::uint64_t prompt_gap_after(const kernel_action& launch) {
  const auto [x, y, z] = launch.prepared.block.global_size;
  const std::uint64_t items_per_nanosecond =
      launch.prepared.table->device->model().gpu ? 8192 : 256;
  return 5'000 + std::min<std::uint64_t>(x * y * z / items_per_nanosecond, 50'000);
}

/// A program that has waited after so many launches in a row is spared all looking, until it stops.
constexpr std::size_t most_watched_idle_arrivals = 4;
/// A fused kernel gets so many runs to have its arguments compiled in, before it is timed.
constexpr std::size_t fewest_runs_to_settle = 6;
constexpr std::size_t most_runs_to_settle = 32;

bool has_settled(const habitual_chain& whole) {
  if (!whole.links.fused || whole.runs >= most_runs_to_settle) return true;
  const variant& chosen = *whole.links.fused->launch().prepared.chosen;
  return whole.runs >= fewest_runs_to_settle && chosen.has_own_code &&
         !(chosen.tuning && chosen.tuning->is_open());
}

} // namespace

void launch_window::open_on(stream& on) {
  const eagerness wanted = eagerness_for(on.device());
  if (wanted != eagerness::off && !on.profiles())
    on.set_backlog(std::unique_ptr<launch_window>(new launch_window(on.device(), wanted)));
}

bool launch_window::is_within(std::uint64_t prompt_gaps) const {
  return trace::now() - latest_time_ <= prompt_gaps * prompt_gap_;
}

bool launch_window::is_overdue() const { return !is_within(4); }

void launch_window::note_time() {
  if (minds_time_) latest_time_ = trace::now();
}

bool launch_window::take(const kernel_action& launch, stream::turn& turn) {
  const stream& on = turn.target();
  const bool is_idle = on.known_idle();
  idle_arrivals_ = is_idle ? idle_arrivals_ + 1 : 0;
  if (idle_arrivals_ > most_watched_idle_arrivals) return minds_time_ = false;

  const race_detector::unwatched uninstrumented;
  const ticket own = on.last() + 1;
  const bool is_prompt = std::exchange(latest_, own) + 1 == own && !is_idle &&
                         (!minds_time_ || wanted_ == eagerness::always || is_within(1));
  // A brief interruption of the program's thread is no reason to part what it submits together.
  if (!is_prompt && !(on.holds_launches() && is_within(4))) {
    send_all(turn, true);
    batch_.start_burst();
  }
  prompt_gap_ = prompt_gap_after(launch);
  habitual_chain* const starts = habits_.observe(launch, is_prompt, turn);
  const bool is_taken = extend_chain(launch, starts, turn) || batch_.take(launch, own, own, turn);
  if (!turn.set_holding(open_chain_ || !batch_.empty())) send_all(turn, false);
  minds_time_ = batch_.is_on() || open_chain_ || habits_.is_curious();
  if (is_taken) note_time();
  return is_taken;
}

bool launch_window::extend_chain(const kernel_action& launch, habitual_chain* starts,
                                 stream::turn& turn) {
  if (open_chain_ && !open_chain_->links.patterns[parts_.size()].admits(launch)) {
    if (starts == open_chain_) starts = nullptr;
    break_chain(turn);
  }
  if (!open_chain_) {
    if (!starts) return false;
    if (const auto way = starts->ways.winner();
        way && starts->links.ways[*way] == joining::separate) {
      habits_.drop(*starts, false, turn);
      return false;
    }
    if (!starts->links.patterns.front().admits(launch)) {
      doubt(*starts, turn);
      return false;
    }
    open_chain_ = starts;
  }
  parts_.add(launch, latest_, latest_);
  if (parts_.size() == open_chain_->links.patterns.size()) run_chain(turn);
  return true;
}

void launch_window::run_chain(stream::turn& turn) {
  habitual_chain& whole = *std::exchange(open_chain_, nullptr);
  const std::span<const held_launch> parts = parts_.take();
  const ticket first = parts.front().first;
  const ticket last = parts.back().last;
  whole.doubt = std::max(whole.doubt - 1, 0);
  ++whole.runs;
  const trial::run next = whole.ways.next(has_settled(whole));
  const joining way = whole.links.ways[next.way];
  if (way == joining::fused) {
    part_list_.clear();
    for (const held_launch& each : parts) part_list_.push_back(&each.launch);
    whole.links.fused->update(part_list_, 1);
    if (!next.timer) return pass_on(whole.links.fused->launch(), first, last, turn);
  }
  batch_.send(turn, false);
  if (next.timer) next.timer->start(turn);
  if (way == joining::separate)
    for (const held_launch& each : parts)
      send_commands(turn, each.first, each.last, [&] { enqueue(each.launch, turn); });
  else
    send_commands(turn, first, last, [&] { run_joined(whole, way, parts, turn); });
  if (next.timer) next.timer->stop(turn);
}

void launch_window::run_joined(habitual_chain& whole, joining way,
                               std::span<const held_launch> parts, stream::turn& turn) {
  if (way == joining::fused) return enqueue(whole.links.fused->launch(), turn);
  records_.resize(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    records_[index].assign(parts[index].launch, turn);
    records_[index].block.flags &= ~abi::runs_backwards;
  }
  replay_pool& pool = whole.replays[way == joining::overlapped];
  replay* chosen = pool.best_for(records_);
  // If every copy is still to run, the device has work for the time that this takes.
  if (stream& on = turn.target(); !chosen)
    chosen = &pool.add(make_ref<replay>(on.context(), on.device(), records_, way), turn);
  chosen->run(records_, turn);
}

void launch_window::break_chain(stream::turn& turn) {
  for (const held_launch& each : parts_.take()) pass_on(each.launch, each.first, each.last, turn);
  doubt(*std::exchange(open_chain_, nullptr), turn);
}

void launch_window::doubt(habitual_chain& unmet, stream::turn& turn) {
  constexpr int doubt_for_a_miss = 4;
  constexpr int most_doubt = 12;
  unmet.doubt += doubt_for_a_miss;
  if (unmet.doubt > most_doubt) habits_.drop(unmet, true, turn);
}

void launch_window::pass_on(const kernel_action& launch, ticket first, ticket last,
                            stream::turn& turn) {
  if (!batch_.take(launch, first, last, turn))
    send_commands(turn, first, last, [&] { enqueue(launch, turn); });
}

void launch_window::send_all(stream::turn& turn, bool is_late) {
  if (open_chain_) break_chain(turn);
  batch_.send(turn, is_late);
  turn.set_holding(false);
}

void launch_window::send(stream::turn& turn) noexcept {
  const race_detector::unwatched uninstrumented;
  send_all(turn, !is_within(2));
}

} // namespace falx::runtime
