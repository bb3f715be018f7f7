#include "adapters/cpu/pool/seat.hpp"

#include "adapters/cpu/pool/team.hpp"

#include <algorithm>
#include <utility>

namespace falx::cpu {
namespace {

constexpr float least_part_ticks = seat::worth_sharing / 2.0F;
constexpr float least_piece_ticks = microsecond;
/// Waking the stand-in costs two context switches, and so pays only for this much work.
constexpr float worth_a_stand_in = 50 * microsecond;

/// Units `skipped` onwards of other work.
struct remainder {
  const work& whole;
  std::uint64_t skipped;

  static void run(const void* data, std::uint64_t first, std::uint64_t last,
                  seat& runner) noexcept {
    const auto& [whole, skipped] = *static_cast<const remainder*>(data);
    whole.run(whole.data, first + skipped, last + skipped, runner);
  }
};

} // namespace

void pace::record(ticks taken, float items) {
  // It rises at once and falls slowly: sharing too little work costs a microsecond, and keeping too
  // much to one thread costs far more.
  const float before = ticks_per_item();
  const float measured = std::max(static_cast<float>(taken), 1.0F) / items;
  ticks_per_item_.store(before == unknown ? measured : std::max(measured, before * 0.75F),
                        std::memory_order_relaxed);
}

void seat::spread(const work& what, pace& history, float items_per_unit) {
  if (what.units <= what.grain || home.size() == 1) {
    if (history.ticks_per_item() * items_per_unit * what.units >= worth_sharing)
      home.step_away(*this);
    const ticks start = now();
    what.run(what.data, 0, what.units, *this);
    history.record(now() - start, items_per_unit * what.units);
  } else if (history.ticks_per_item() * items_per_unit * what.units < worth_sharing) {
    run_alone(what, history, items_per_unit);
  } else {
    share(what, history, items_per_unit);
  }
}

void seat::run_alone(const work& what, pace& history, float items_per_unit) {
  // The history misleads where the data decide how long an item takes, so a sample is timed first.
  const std::uint64_t sample =
      std::max<std::uint64_t>(what.units / what.grain / 16, 1) * what.grain;
  const ticks start = now();
  what.run(what.data, 0, sample, *this);
  if (const ticks taken = now() - start; taken > worth_sharing) {
    history.record(taken, items_per_unit * sample);
    const remainder rest{what, sample};
    share({remainder::run, &rest, what.units - sample, what.grain, what.nests}, history,
          items_per_unit);
    return;
  }
  what.run(what.data, sample, what.units, *this);
  history.record(now() - start, items_per_unit * what.units);
}

void seat::share(const work& what, pace& history, float items_per_unit) {
  const bool known = history.ticks_per_item() != pace::unknown;
  const float unit_ticks = history.ticks_per_item() * items_per_unit;
  const float total_ticks = unit_ticks * what.units;
  const std::size_t parts =
      std::min<std::uint64_t>(std::clamp<float>(total_ticks / least_part_ticks, 2, home.size()),
                              (what.units - 1) / what.grain + 1);
  const std::uint64_t least = std::clamp(least_piece_ticks / unit_ticks, 1.0F, 1e9F);

  job& shared = jobs_[depth_++];
  home.step_away(*this);
  shared.open(what, current, parts, least);
  if (depth_ == 1) home.note_host(*this, true);
  const bool short_handed = home.announce(parts - 1);

  unattended_ticks_ = home.guest_seat_taken() ? 0 : unattended_ticks_ + total_ticks;
  bool wants_stand_in = short_handed && std::max(total_ticks, unattended_ticks_) > worth_a_stand_in;
  const auto keep_staffed = [&] {
    if (wants_stand_in && home.call_stand_in()) wants_stand_in = false;
  };

  const ticks start = now();
  const std::uint64_t done = work_on(shared, parts == home.size() ? index : 0, keep_staffed);
  if (done != 0)
    history.record(now() - start, items_per_unit * done);
  else if (!known)
    history.record(now() - start, items_per_unit * what.units / parts);
  shared.close();
  if (depth_ == 1) home.note_host(*this, false);
  wait_for_helpers(shared);
  --depth_;
}

template <class Between>
std::uint64_t seat::work_on(job& shared, std::size_t start, Between between) {
  const work what = shared.task();
  const std::size_t parts = shared.part_count();
  const bool owns = depth_ != 0 && &shared == &jobs_[depth_ - 1];
  std::uint64_t done = 0;
  const auto finish_part = [&](std::size_t part) {
    while (const auto piece = shared.take(part)) {
      between();
      what.run(what.data, piece->first, piece->last, *this);
      done += piece->last - piece->first;
    }
  };
  // With a part for each seat, a part belongs to its seat's NUMA node. Whoever begins one stays
  // until it is empty, so the owner need only adopt those for which no thread has turned up.
  const auto finish_each = [&](auto next, std::size_t first, std::size_t last) {
    while ((first = (shared.*next)(first, last)) < last) finish_part(first++);
  };
  const span near = parts == home.size() ? node : span{0, parts};
  finish_part(start);
  finish_each(&job::next_unfinished, start + 1, near.last);
  finish_each(&job::next_unfinished, near.first, start);
  if (owns) {
    finish_each(&job::next_unbegun, near.last, parts);
    finish_each(&job::next_unbegun, 0, near.first);
  }
  return done;
}

void seat::wait_for_helpers(job& shared) {
  // Helpers of nesting work open jobs of their own, and nobody wakes this thread for those.
  constexpr timespec nap{0, 200'000};
  const bool nests = shared.task().nests;
  const purpose limit = current;
  std::uint32_t seen = home.announcements() - 1;
  for (spinner patience(100 * microsecond); shared.has_helpers();) {
    if (nests && help(seen, &limit))
      patience.restart();
    else if (!patience.spin())
      shared.sleep_while_helped(nests ? &nap : nullptr);
  }
}

bool seat::help(std::uint32_t& seen, const purpose* limit) {
  const std::uint32_t latest = home.announcements();
  if (std::exchange(seen, latest) == latest) return false;
  bool helped = false;
  const auto help_hosts = [&](std::size_t host, std::size_t last) {
    for (; (host = home.next_host(host)) < last; ++host)
      for (job& shared : home.at(host).jobs_) {
        if (!is_wanted_by(shared) || !shared.enter(index)) continue;
        const purpose reason = shared.reason();
        if (!limit || (reason.owner == limit->owner && reason.ticket <= limit->ticket)) {
          join(shared);
          helped = true;
        }
        shared.leave(index);
      }
  };
  help_hosts(index + 1, home.size());
  help_hosts(0, index);
  return helped;
}

bool seat::is_wanted_by(const job& shared) const {
  const std::size_t parts = shared.open_parts();
  if (parts == 0 || parts == home.size()) return parts != 0;
  // The first seats get a start, so that a small job's few parts are not fought over by all.
  constexpr unsigned pauses_for_a_start = 32;
  for (unsigned pause = 0; index > 2 * parts && pause < pauses_for_a_start; ++pause)
    processor::pause();
  return shared.arrivals() < parts;
}

void seat::join(job& shared) {
  const std::size_t start = shared.part_count() == home.size() ? index : shared.next_arrival();
  if (start >= shared.part_count() || (shared.task().nests && depth_ != 0)) return;
  current = shared.reason();
  home.step_away(*this);
  work_on(shared, start, [] {});
  if (depth_ == 0) home.step_back(*this);
}

void seat::reset_after_fork() {
  for (job& shared : jobs_) shared.reset();
}

} // namespace falx::cpu
