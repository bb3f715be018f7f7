#include "adapters/cpu/pool/team.hpp"

#include "adapters/cpu/pool/threads.hpp"
#include "support/immortal.hpp"

#include <sched.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace falx::cpu {
namespace {

struct team_list {
  std::mutex mutex;
  std::vector<std::unique_ptr<team>> teams;
};

team_list& all_teams() {
  static immortal<team_list> instance;
  return *instance;
}

bool runs_on(const seat& chair) {
  return std::binary_search(chair.cpus.begin(), chair.cpus.end(),
                            static_cast<unsigned>(sched_getcpu()));
}

} // namespace

team& team::of(const std::vector<compute_unit>& units) {
  team_list& known = all_teams();
  const std::lock_guard lock(known.mutex);
  for (const auto& candidate : known.teams)
    if (candidate->units_ == units) return *candidate;
  return *known.teams.emplace_back(std::make_unique<team>(units));
}

void team::reset_all_after_fork() {
  std::construct_at(&all_teams().mutex);
  for (const auto& survivor : all_teams().teams) {
    for (const auto& own : survivor->places_) {
      own->worker = state::unborn;
      own->chair.reset_after_fork();
    }
    survivor->resting_ = survivor->size() - 1;
    survivor->guest_seat_taken_ = false;
    survivor->posted_ = 0;
    for (auto& bits : survivor->hosts_) bits = 0;
    std::construct_at(&survivor->posts_mutex_);
    survivor->first_post_ = survivor->last_post_ = nullptr;
  }
}

team::team(std::vector<compute_unit> units)
    : units_(std::move(units)), resting_(units_.size() - 1) {
  // A worker is bound to its node and not to one CPU, so the system can still move it away from a
  // guest or from another process.
  std::map<unsigned, std::set<unsigned>> node_cpus;
  for (const compute_unit& unit : units_)
    node_cpus[unit.in(domain::numa_node)].insert(unit.cpus.begin(), unit.cpus.end());
  seat::span neighbours{};
  for (std::size_t index = 0; index < units_.size(); ++index) {
    const unsigned node = units_[index].in(domain::numa_node);
    if (index == neighbours.last) neighbours.first = index;
    while (neighbours.last < units_.size() && units_[neighbours.last].in(domain::numa_node) == node)
      ++neighbours.last;
    places_.emplace_back(new place{{*this,
                                    units_.size(),
                                    index,
                                    neighbours,
                                    {node_cpus[node].begin(), node_cpus[node].end()}}});
  }
  const auto nearest = std::find_if(places_.begin(), places_.end(),
                                    [](const auto& own) { return runs_on(own->chair); });
  if (nearest != places_.end()) guest_index_ = (*nearest)->chair.index;
}

void team::post(client& ready) {
  {
    const std::lock_guard lock(posts_mutex_);
    ready.next_ready_ = nullptr;
    (first_post_ ? last_post_->next_ready_ : first_post_) = &ready;
    last_post_ = &ready;
    ++posted_;
  }
  summon();
}

client* team::take_post() {
  // Sleeping on the mutex would make its holder pay for a system call.
  const std::unique_lock lock(posts_mutex_, std::try_to_lock);
  if (!lock || !first_post_) return nullptr;
  --posted_;
  return std::exchange(first_post_, first_post_->next_ready_);
}

// A thread that posts, and a worker that stops being attentive, each write first and then read what
// the other wrote, so one of them always sees that a post needs a worker.
void team::summon() {
  if (count_attentive(1) == 0 && !wake_any() && !guest_seat_taken()) wake(*places_[guest_index_]);
}

void team::step_away(seat& runner) {
  std::atomic<state>& worker = places_[runner.index]->worker;
  if (is_guest_seat(runner) || worker.load(std::memory_order_relaxed) == state::busy) return;
  worker = state::busy;
  if (has_posts()) summon();
}

void team::step_back(seat& runner) {
  std::atomic<state>& worker = places_[runner.index]->worker;
  if (!is_guest_seat(runner) && worker.load(std::memory_order_relaxed) == state::busy)
    worker.store(state::attentive, std::memory_order_release);
}

std::size_t team::count_attentive(std::size_t enough) const {
  std::size_t count = 0;
  for (std::size_t index = 0; index < size() && count < enough; ++index)
    count += index != guest_index_ && places_[index]->worker.load() == state::attentive;
  return count;
}

bool team::wake(place& sleeper) {
  state before = sleeper.worker.load();
  if ((before != state::asleep && before != state::unborn) ||
      !sleeper.worker.compare_exchange_strong(before, state::attentive))
    return false;
  const auto body = [](void* own) -> void* {
    static_cast<place*>(own)->chair.home.run_worker(*static_cast<place*>(own));
  };
  if (before == state::asleep) {
    wake_sleepers(sleeper.worker);
  } else if (!start_thread(sleeper.chair.cpus, body, &sleeper)) {
    sleeper.worker = state::unborn;
    return false;
  }
  if (!is_guest_seat(sleeper.chair)) --resting_;
  return true;
}

bool team::wake_any() {
  for (std::size_t index = 0; index < size(); ++index)
    if (index != guest_index_ && wake(*places_[index])) return true;
  return false;
}

void team::note_host(const seat& host, bool is_one) {
  const std::uint64_t bit = std::uint64_t{1} << host.index % 64;
  if (is_one)
    hosts_[host.index / 64] |= bit;
  else
    hosts_[host.index / 64] &= ~bit;
}

std::size_t team::next_host(std::size_t first) const {
  for (; first < size(); first = (first | 63) + 1)
    if (const std::uint64_t later = hosts_[first / 64].load() >> first % 64; later != 0)
      return first + std::countr_zero(later);
  return size();
}

bool team::announce(std::size_t helpers) {
  ++announcements_;
  const bool wants_all = helpers == size() - 1;
  const std::size_t resting = resting_.load();
  if (wants_all && resting == 0) return true;
  // Each worker's state has a line of its own, so a few stand for all that are awake.
  constexpr std::size_t sample = 8;
  std::size_t ready = wants_all ? 0 : count_attentive(std::min(helpers, sample));
  if (ready == sample) ready = size() - 1 - std::min(resting, size() - 1);
  const std::size_t missing = wants_all ? resting : helpers - std::min(ready, helpers);
  if (missing != 0 && resting != 0) {
    // A worker that is just falling asleep is not in `resting`, and yet may use a wake-up.
    wake_ups_owed_ = wants_all ? helpers : std::min(missing, resting);
    pass_on_wake_ups();
  }
  return wants_all || missing > resting;
}

// Each woken worker shares in waking the rest, so a large team is up in logarithmic time.
void team::pass_on_wake_ups() {
  while (wake_ups_owed_.load() > 0 && wake_ups_owed_.fetch_sub(1) > 0) {
    const std::uint32_t before = announcements();
    if (wake_any()) continue;
    wake_ups_owed_ = 0;
    // That may have cancelled what a newer job is owed.
    if (announcements() != before) wake_ups_owed_ = size() - 1;
  }
}

bool team::call_stand_in() {
  place& stand_in = *places_[guest_index_];
  // Most submissions are followed at once by a wait.
  for (spinner grace(5 * microsecond); !guest_seat_taken();)
    if (!grace.spin()) {
      wake(stand_in);
      return true;
    }
  return false;
}

// A job's owner notes itself and then looks at the seat, and this does the opposite, so one of them
// calls the stand-in.
bool team::lacks_guest() const { return !guest_seat_taken() && next_host(0) < size(); }

void team::replace_guest() {
  if (lacks_guest()) wake(*places_[guest_index_]);
}

bool team::take_guest_seat() {
  return !guest_seat_taken_.load(std::memory_order_relaxed) && !guest_seat_taken_.exchange(true);
}

void team::free_guest_seat() {
  guest_seat_taken_ = false;
  if (has_posts()) summon();
}

bool team::may_take_posts(const seat& chair) const {
  return has_posts() && (!is_guest_seat(chair) || count_attentive(1) == 0);
}

void team::run_worker(place& own) {
  processor::enter_default_float_mode();
  const race_detector::unwatched uninstrumented;
  const bool stands_in = is_guest_seat(own.chair);
  for (;;) {
    pass_on_wake_ups();
    std::uint32_t seen = announcements() - 1;
    if (!stands_in) {
      attend(own.chair, seen);
      ++resting_;
    } else if (take_guest_seat()) {
      attend(own.chair, seen);
      free_guest_seat();
    }
    own.worker = state::asleep;
    if (stands_in ? (may_take_posts(own.chair) && !guest_seat_taken()) ||
                        (announcements() != seen && lacks_guest())
                  : has_posts() || announcements() != seen)
      wake(own);
    while (own.worker.load() == state::asleep) sleep_while(own.worker, state::asleep);
  }
}

void team::attend(seat& chair, std::uint32_t& seen) {
  // Looking for posts seldom leaves a short command to the thread that is about to wait for it, and
  // lets a run of them be taken in batches. Either way fewer cache lines move between cores.
  constexpr ticks look_every = 2 * microsecond;
  constexpr ticks yield_after = 20 * microsecond;
  const bool stands_in = is_guest_seat(chair);
  spinner idle(stands_in ? yield_after : 500 * microsecond);
  for (ticks last_look = 0; idle.spin();) {
    if (chair.help(seen)) idle.restart();
    if (stands_in && guest_seat_wanted_.exchange(false, std::memory_order_relaxed)) return;
    if (now() - last_look < look_every) continue;
    if (client* ready = may_take_posts(chair) ? take_post() : nullptr) {
      ready->serve(chair);
      idle.restart();
      if (has_posts()) continue;
    } else if (idle.elapsed() > yield_after) {
      sched_yield();
    }
    last_look = now();
  }
}

guest::guest(team& host)
    : host_(host), welcome_(runs_on(host.at(host.guest_index_)) && has_stack_for_kernels()) {}

guest::~guest() {
  if (!chair_) return;
  processor::restore_float_mode(own_float_mode_);
  host_.free_guest_seat();
}

seat* guest::sit() {
  if (chair_ || !welcome_) return chair_;
  const bool seated = host_.take_guest_seat();
  if (host_.guest_seat_wanted_.load(std::memory_order_relaxed) == seated)
    host_.guest_seat_wanted_.store(!seated, std::memory_order_relaxed);
  if (!seated) return nullptr;
  own_float_mode_ = processor::enter_default_float_mode();
  return chair_ = &host_.at(host_.guest_index_);
}

} // namespace falx::cpu
