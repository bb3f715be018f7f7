#include "adapters/cpu/commands/stream.hpp"

#include "adapters/common/device.hpp"
#include "support/immortal.hpp"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <thread>

namespace falx::cpu {
namespace {

struct registry {
  std::mutex mutex;
  std::vector<stream*> all;
  std::vector<stream*> unused;
};

registry& streams() {
  static immortal<registry> instance;
  return *instance;
}

/// No command starts while this is set.
constinit std::atomic<bool> forking{false};

constexpr std::chrono::microseconds nap{50};

} // namespace

/// Followed by its milestones, and then by the task's payload at the next cache line.
struct stream::command {
  task action;
  std::shared_ptr<timing> times;
  std::size_t after_count;

  std::span<milestone> after() { return {reinterpret_cast<milestone*>(this + 1), after_count}; }
};

stream& stream::acquire(team& crew) {
  [[maybe_unused]] static const int handles_fork =
      pthread_atfork(before_fork, [] { after_fork(false); }, [] { after_fork(true); });
  registry& known = streams();
  const std::lock_guard lock(known.mutex);
  const auto found = std::find_if(known.unused.rbegin(), known.unused.rend(),
                                  [&](const stream* line) { return &line->crew_ == &crew; });
  if (found != known.unused.rend()) {
    stream& reused = **found;
    known.unused.erase(std::prev(found.base()));
    return reused;
  }
  known.all.reserve(std::bit_ceil(known.all.size() + 1));
  known.unused.reserve(known.all.capacity());
  return *known.all.emplace_back(new stream(crew));
}

void stream::recycle() {
  const std::lock_guard lock(streams().mutex);
  ring_.shrink();
  streams().unused.push_back(this);
}

milestone stream::push(const task& action, std::span<const milestone> after,
                       std::shared_ptr<timing> times) {
  static_assert(cache_line % abi::max_alignment == 0);
  constexpr std::size_t header = record_ring::header_bytes;
  const std::size_t payload_start =
      (header + sizeof(command) + after.size_bytes() + cache_line - 1) / cache_line * cache_line -
      header;
  const std::size_t bytes = payload_start + payload_bytes(action);

  std::unique_lock lock(push_mutex_);
  const std::uint64_t ticket = submitted_.load(std::memory_order_relaxed) + 1;
  if (constexpr std::uint64_t refresh_every = 32; ticket % refresh_every == 0 || bytes > 1024)
    known_completed_ = completed_.load();
  if (ring_.crowded(bytes, known_completed_)) wait_for_room(bytes);
  std::byte* const storage = ring_.append(bytes, ticket, known_completed_);
  auto* const added = new (storage) command{action, std::move(times), after.size()};
  std::uninitialized_copy(after.begin(), after.end(), added->after().begin());
  move_payload(added->action, storage + payload_start);
  submitted_ = ticket;
  lock.unlock();

  if (!posted_.load() && !driven_.load() && !posted_.exchange(true)) crew_.post(*this);
  return {this, ticket};
}

// The running kernel may be waiting for this very thread, so a stream that stands still is not
// waited for.
void stream::wait_for_room(std::size_t bytes) {
  for (spinner patience(20'000 * microsecond);;) {
    const std::uint64_t before = std::exchange(known_completed_, completed_.load());
    if (!ring_.crowded(bytes, known_completed_) || known_completed_ == stalled_at_) return;
    if (known_completed_ != before) patience.restart();
    if (!patience.spin()) stalled_at_ = known_completed_;
    std::this_thread::sleep_for(nap);
  }
}

void stream::schedule() {
  if (!has_reached(submitted_.load()) && !posted_.load() && !driven_.load() &&
      !posted_.exchange(true))
    crew_.post(*this);
}

void stream::serve(seat& runner) noexcept {
  posted_ = false;
  drive(runner, UINT64_MAX);
}

bool stream::drive(seat& runner, std::uint64_t limit) {
  if (forking.load() || driven_.load() || driven_.exchange(true)) return false;
  // After this many commands a worker lets other streams have a turn.
  constexpr std::uint64_t turn = 64;
  const bool is_worker = limit == UINT64_MAX;
  const std::uint64_t first = completed_.load(std::memory_order_relaxed);
  std::optional<milestone> blocker;
  std::uint64_t done = first;
  for (const std::uint64_t last = std::min(limit, submitted_.load()); done < last; ++done) {
    command& next = *std::launder(reinterpret_cast<command*>(ring_.front()));
    for (const milestone& needed : next.after())
      if (!needed.reached()) blocker = needed;
    if (blocker || forking.load(std::memory_order_relaxed)) break;
    if (is_worker && done - first >= turn && crew_.has_posts()) break;
    execute(next, done + 1, runner);
  }
  if (blocker) blocker->line->add_follower(*this, blocker->ticket);
  driven_ = false;
  if (blocker && !blocker->reached())
    blocker->line->schedule();
  else
    schedule();
  return done != first;
}

void stream::execute(command& next, std::uint64_t ticket, seat& runner) {
  runner.current = {this, ticket};
  if (next.times) next.times->started = adapter::host_time();
  perform(next.action, runner);
  if (next.times) next.times->ended = adapter::host_time();
  crew_.step_back(runner);
  std::destroy_at(&next);
  ring_.pop();
  completed_ = ticket;
  if (notice_at_.load() <= ticket) give_notice();
}

bool stream::poll(std::uint64_t ticket) {
  if (has_reached(ticket)) return true;
  schedule();
  return false;
}

void stream::wait(std::uint64_t ticket) {
  if (!has_reached(ticket)) help_until(ticket);
  if (has_reached(ticket)) return;
  crew_.replace_guest();
  sleep_until(ticket);
}

void stream::report_failure() {
  if (starved.load() && starved.exchange(false))
    throw adapter::failure(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                           "a kernel did not run: there is no room for the local and private "
                           "memory of its work-groups");
}

void stream::help_until(std::uint64_t ticket) {
  guest visitor(crew_);
  if (seat* chair = visitor.sit(); chair && drive(*chair, ticket) && has_reached(ticket)) return;
  const purpose limit{this, ticket};
  std::uint32_t seen = crew_.announcements() - 1;
  for (spinner patience(100 * microsecond); !has_reached(ticket) && patience.spin();) {
    seat* const chair = visitor.sit();
    if (chair && (chair->help(seen, &limit) || (posted_.load() && drive(*chair, ticket))))
      patience.restart();
    // Every compute unit has a thread already, and this one only takes time from them.
    if (!chair && visitor.welcome() && patience.elapsed() > 4 * microsecond) return;
  }
}

void stream::sleep_until(std::uint64_t ticket) {
  schedule();
  for (;;) {
    const std::uint32_t seen = notices_.load();
    ask_for_notice(ticket);
    if (has_reached(ticket)) return;
    sleep_while(notices_, seen);
  }
}

void stream::add_follower(stream& blocked, std::uint64_t ticket) {
  const std::lock_guard lock(followers_mutex_);
  std::erase_if(followers_, [&](const follower& known) { return known.line == &blocked; });
  followers_.push_back({&blocked, ticket});
  ask_for_notice(ticket);
}

void stream::ask_for_notice(std::uint64_t ticket) {
  std::uint64_t seen = notice_at_.load();
  while (ticket < seen && !notice_at_.compare_exchange_weak(seen, ticket)) {
  }
}

void stream::give_notice() {
  const std::lock_guard lock(followers_mutex_);
  notice_at_ = UINT64_MAX;
  std::erase_if(followers_, [&](const follower& blocked) {
    const bool free = has_reached(blocked.ticket);
    free ? blocked.line->schedule() : ask_for_notice(blocked.ticket);
    return free;
  });
  ++notices_;
  wake_sleepers(notices_);
}

// A fork happens between two commands of every stream, so the child can run the rest by itself.
void stream::before_fork() {
  streams().mutex.lock();
  for (stream* line : streams().all) line->push_mutex_.lock();
  forking = true;
  for (stream* line : streams().all)
    while (line->driven_.exchange(true)) std::this_thread::sleep_for(nap);
}

// The child starts no thread until it uses a queue: most go straight on to exec.
void stream::after_fork(bool in_child) {
  if (in_child) team::reset_all_after_fork();
  forking = false;
  for (stream* line : streams().all) {
    if (in_child) line->posted_ = false;
    line->driven_ = false;
    line->push_mutex_.unlock();
    if (!in_child) line->schedule();
  }
  streams().mutex.unlock();
}

} // namespace falx::cpu
