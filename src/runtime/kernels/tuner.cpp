#include "runtime/kernels/tuner.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/geometry.hpp"
#include "runtime/kernels/tuning_budget.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"

#include <cmath>
#include <set>
#include <thread>

namespace falx::runtime {
namespace {

// Times are in nanoseconds.

struct thresholds {
  /// A shorter time is mostly that of the launch and the stopwatch.
  double shortest_launch;
  /// In all, in one run.
  double least_time;
  /// A plan that spills so much more could be many times slower.
  std::size_t most_added_private_bytes;
};

const thresholds& thresholds_for(const code_build& guess) {
  static constexpr thresholds gpu{13'000, 300'000, 256};
  // Its threads take time to gather, and its code takes longer to compile.
  static constexpr thresholds cpu{50'000, 10'000'000, 1 << 20};
  return guess.table().device->model().gpu ? gpu : cpu;
}

constexpr double stopwatch_cost = 6'000;
/// Until it is timed, a challenger is taken to be slower by this share.
constexpr double assumed_loss = 0.2;
/// The device is to have this much work while the host judges a round.
constexpr double backlog = 200'000;
constexpr std::size_t probed_launches = 2;
constexpr std::size_t most_challengers_in_a_round = 6;

struct open_tuners {
  std::mutex mutex;
  std::set<tuner*> all;
};

open_tuners& tuners() {
  static immortal<open_tuners> only;
  return *only;
}

cache::key record_key(const code_build& guess) {
  return cache::key_builder().add_text("tuning").add(guess.key()).finish();
}

/// Only the driver knows how many registers code takes. The nearest lower limit may let more
/// threads run, and the highest may end its spills.
void drop_idle_register_limits(std::vector<jit::plan>& plans, const loaded_code& code,
                               const device_impl& device) {
  const std::uint32_t registers = registers_of(code);
  std::uint16_t lower = 0;
  std::uint16_t highest = 0;
  for (const jit::plan& each : plans) {
    if (each.register_limit < registers) lower = std::max(lower, each.register_limit);
    highest = std::max(highest, each.register_limit);
  }
  if (private_bytes_of(code, device) == 0) highest = 0;
  std::erase_if(plans, [&](const jit::plan& each) {
    return each.register_limit != 0 && each.register_limit != lower &&
           each.register_limit != highest;
  });
}

double least_of(std::span<const stopwatch> times) {
  double least = INFINITY;
  for (const stopwatch& each : times) least = std::min(least, each.nanoseconds());
  return least;
}

std::string in_microseconds(double nanoseconds) {
  const long tenths = std::lround(nanoseconds / 100);
  return concat(tenths / 10, '.', tenths % 10, " us");
}

} // namespace

tuning_record tuning_record::of(const code_build& guess) {
  const auto entry = the_cache().load(record_key(guess));
  if (!entry) return {};
  tuning_record record;
  cache::record_reader read(*entry);
  return record.contest.restore(read) && read(record.nanoseconds, record.launches)
             ? record
             : tuning_record();
}

void tuning_record::save(const code_build& guess) const {
  cache::record_writer write;
  contest.save(write);
  the_cache().save(record_key(guess), write(nanoseconds, launches).bytes);
}

tuner::tuner(variant& subject, code_build guess, tuning_record record)
    : subject_(subject), guess_(std::move(guess)), record_(std::move(record)),
      size_(guess_.assumes().global_size) {
  [[maybe_unused]] static const bool is_registered = (before_exit(write_all_down), true);
  const std::lock_guard lock(tuners().mutex);
  tuners().all.insert(this);
}

tuner::~tuner() {
  {
    const std::lock_guard lock(tuners().mutex);
    tuners().all.erase(this);
  }
  write_down();
}

void tuner::write_all_down() {
  const std::lock_guard lock(tuners().mutex);
  for (tuner* each : tuners().all) each->write_down();
}

void tuner::write_down() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(unsaved_, false)) record_.save(guess_);
  if (!is_open_.exchange(false)) return;
  read_probe();
  for (; !rounds_.empty() && rounds_.front().is_enqueued() && !rounds_.front().is_running();
       rounds_.pop_front())
    judge(rounds_.front());
  probe_.clear();
  rounds_.clear();
  if (has_changed_) record_.save(guess_);
  if (is_worth_it()) tuning_budget::note_unfinished();
}

bool tuner::is_worth_it() const {
  return record_.nanoseconds >= thresholds_for(guess_).shortest_launch &&
         record_.nanoseconds * static_cast<double>(record_.launches) >=
             thresholds_for(guess_).least_time;
}

// A file takes as long to write as a hundred launches to submit.
void tuner::save_later() {
  has_changed_ = false;
  if (background_threads() == 0) return record_.save(guess_);
  unsaved_ = true;
  compile_later(urgency::foreseen, [this, hold = table_hold(guess_.table())] {
    std::unique_lock lock(mutex_);
    const tuning_record copy = record_;
    unsaved_ = false;
    lock.unlock();
    copy.save(guess_);
  });
}

void tuner::begin(const loaded_code& incumbent) {
  const std::lock_guard lock(mutex_);
  if (!is_open()) return;
  if (!record_.contest.has_begun()) {
    std::vector<jit::plan> others = incumbent.other_plans;
    drop_idle_register_limits(others, incumbent, *guess_.table().device);
    record_.contest.begin(incumbent.plan, others);
    has_changed_ = true;
  }
  if (may_run(incumbent)) incumbent_ = {&incumbent};
  review();
}

bool tuner::round::is_running() const {
  return std::ranges::any_of(bursts.rbegin(), bursts.rend(), [](const burst& each) {
    return std::ranges::any_of(each.times, &stopwatch::is_running);
  });
}

void tuner::read_probe() {
  if (probe_.empty() || (is_open() && probe_.size() < probed_launches) ||
      std::ranges::any_of(probe_, &stopwatch::is_running))
    return;
  record_.nanoseconds = std::max(least_of(std::exchange(probe_, {})), 1.0);
  has_changed_ = true;
}

void tuner::review() {
  read_probe();
  if (record_.nanoseconds == 0 || !incumbent_.code) return;
  if (record_.nanoseconds < thresholds_for(guess_).shortest_launch) record_.contest.end();
  for (; !rounds_.empty() && rounds_.front().is_enqueued() && !rounds_.front().is_running();
       rounds_.pop_front())
    judge(rounds_.front());
  if (!rounds_.empty() || awaited_entrants_ != 0) return;
  if (std::ranges::none_of(record_.contest.challengers, &challenger::is_open))
    conclude();
  else if (entrants_.empty() && is_worth_it())
    request_code();
}

void tuner::judge(const round& finished) {
  const double before = least_of(finished.bursts.front().times);
  const double after = least_of(finished.bursts.back().times);
  double cost = 0;
  for (const burst& each : finished.bursts) {
    cost += stopwatch_cost * static_cast<double>(each.length);
    if (!each.index) continue;
    entrants_[*each.index].is_in_a_round = false;
    challenger& subject = record_.contest.challengers[*each.index];
    const double time = least_of(each.times);
    if (std::min({before, time, after}) == 0) {
      subject.is_out = true;
      continue;
    }
    record_.contest.compare(*each.index, before, time, after);
    cost += std::max(0.0, time - std::max(before, after)) * static_cast<double>(each.length);
    log::note(log::topic::jit, "timed ", guess_.kernel().image->display_name, ": ",
              describe(subject.plan), " takes ", in_microseconds(time), ", and ",
              describe(incumbent_.code->plan), ' ', in_microseconds(before), " and ",
              in_microseconds(after));
  }
  tuning_budget::spend(cost - finished.estimated_cost);
  if (const auto leader = record_.contest.leader(); leader && entrants_[*leader].code)
    subject_.best = entrants_[*leader].code;
  has_changed_ = true;
}

void tuner::conclude() {
  contest& plans = record_.contest;
  if (const auto leader = plans.leader()) {
    // It has won in an earlier run.
    if (entrants_.empty()) return request_code();
    incumbent_ = entrants_[*leader];
    subject_.best = incumbent_.code;
  }
  if (!plans.is_over()) plans.advance();
  entrants_.clear();
  has_changed_ = true;
  if (!plans.is_over()) return request_code();
  save_later();
  is_open_ = false;
  log::note(log::topic::jit, "tuned ", guess_.kernel().image->display_name, ": ",
            record_.nanoseconds < thresholds_for(guess_).shortest_launch
                ? "it is too short to time, and keeps "
                : "the choice is ",
            describe(incumbent_.code->plan));
}

void tuner::request_code() {
  const std::vector<challenger>& challengers = record_.contest.challengers;
  std::vector<std::pair<std::size_t, jit::plan>> wanted;
  for (std::size_t index = 0; index < challengers.size(); ++index)
    if (!challengers[index].is_out) wanted.emplace_back(index, challengers[index].plan);
  entrants_.resize(challengers.size());
  awaited_entrants_ = wanted.size();
  if (has_changed_) save_later();

  for (const auto& [index, plan] : wanted) {
    if (background_threads() != 0) {
      compile_later(urgency::trial,
                    [this, hold = table_hold(guess_.table()), index, plan] { fetch(index, plan); });
      continue;
    }
    // This thread holds the lock.
    std::unique_ptr<loaded_code> code;
    compile_and_wait({}, [&] { code = code_for(plan, &code_build::compile); });
    admit(index, std::move(code));
  }
}

std::unique_ptr<loaded_code> tuner::code_for(const jit::plan& plan, code_source source) const try {
  // The first reading starts the device's clock, which takes long.
  std::uint64_t unused = 0;
  urDeviceGetGlobalTimestamps(guess_.table().device->handle(), &unused, nullptr);
  return (guess_.with_plan(plan).*source)();
} catch (const sycl::exception& cause) {
  log::note(log::topic::jit, "leaving out ", describe(plan), ": ", cause.what());
  return nullptr;
}

void tuner::fetch(std::size_t index, const jit::plan& plan) {
  if (guess_.table().device->model().gpu) return admit(index, code_for(plan, &code_build::compile));
  if (auto cached = code_for(plan, &code_build::from_cache)) return admit(index, std::move(cached));
  // A compile beside a CPU's kernels would slow them, and spoil their times.
  compile_when_idle([this, hold = table_hold(guess_.table()), index, plan] {
    admit(index, code_for(plan, &code_build::compile));
  });
}

std::optional<abi::launch_block> tuner::block_for(const loaded_code& code) const try {
  const conditions& assumed = guess_.assumes();
  sycl::detail::kernel_launch launch{};
  std::ranges::copy(size_, launch.global_size);
  std::ranges::copy(assumed.signature.shape.local_size, launch.local_size);
  const device_impl& device = *guess_.table().device;
  const geometry shape(device, *guess_.kernel().image, launch,
                       device.model().gpu ? assumed.signature.shape.local_bytes : local_bytes_, 0);
  return shape.block_for(code);
} catch (const sycl::exception&) {
  return std::nullopt;
}

void tuner::admit(std::size_t index, std::unique_ptr<loaded_code> code) {
  const std::lock_guard lock(mutex_);
  if (!is_open()) return;
  const device_impl& device = *guess_.table().device;
  const auto is_twin = [&](const entrant& other) {
    return other.code && other.code->digest == code->digest;
  };
  const bool is_fit =
      code && !is_twin(incumbent_) && std::ranges::none_of(entrants_, is_twin) &&
      private_bytes_of(*code, device) <= private_bytes_of(*incumbent_.code, device) +
                                             thresholds_for(guess_).most_added_private_bytes;
  if (is_fit && may_run(*code)) {
    entrants_[index] = {&guess_.table().keep(std::move(code))};
    if (record_.contest.leader() == index) subject_.best = entrants_[index].code;
  } else {
    record_.contest.challengers[index].is_out = true;
    has_changed_ = true;
  }
  if (--awaited_entrants_ == 0) review();
}

void tuner::plan_round() {
  // Short launches are noisy. Bursts of varying lengths do not keep in step with the program's
  // data.
  const double time = record_.nanoseconds;
  const std::size_t length = time < 200'000 ? 2 : 1;
  const std::size_t opening = length + rounds_planned_ % 2;
  const double cost_of_each = (stopwatch_cost + assumed_loss * time) * static_cast<double>(length);
  // A round that the program does not finish is lost.
  const std::uint64_t launches_left =
      record_.launches > launches_ ? record_.launches - launches_ + 1 : launches_;
  round next;
  next.bursts.push_back({std::nullopt, opening});
  std::size_t total = opening + length;
  for (std::size_t index = 0; index < entrants_.size(); ++index) {
    entrant& each = entrants_[index];
    if (!each.code || each.is_in_a_round || !record_.contest.challengers[index].is_open()) continue;
    // Such code gains from what the launch before has left in the cache.
    const std::size_t own_length =
        std::max<std::size_t>(length, each.code->plan.alternates ? 2 : 1);
    total += own_length;
    if (next.bursts.size() > most_challengers_in_a_round ||
        tuning_budget::left() <= next.estimated_cost || total > launches_left)
      break;
    each.is_in_a_round = true;
    next.bursts.push_back({index, own_length});
    next.estimated_cost += cost_of_each;
  }
  if (next.bursts.size() == 1) return;
  next.bursts.push_back({std::nullopt, length});
  tuning_budget::spend(next.estimated_cost);
  rounds_.push_back(std::move(next));
  ++rounds_planned_;
}

// A program may submit all its launches before the first has run, and would then gain nothing from
// this run's results. The device has later launches to get on with meanwhile.
void tuner::await_round() {
  const round& oldest = rounds_.front();
  double expected = 0;
  for (const burst& each : oldest.bursts)
    expected += record_.nanoseconds * static_cast<double>(each.length);
  const double allowed = std::min(tuning_budget::left(), 4 * expected);
  if (allowed < expected) return;
  const std::uint64_t start = trace::now();
  const auto waited = [&] { return static_cast<double>(trace::now() - start); };
  while (oldest.is_running() && waited() < allowed) std::this_thread::yield();
  tuning_budget::spend(waited());
  review();
}

void tuner::run(ur_queue_handle_t queue, const loaded_code& code, const abi::launch_block& block,
                const launcher& launch) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !is_open()) return launch(code, block);
  size_ = std::to_array(block.global_size);
  local_bytes_ = block.local_bytes;
  if (++launches_ > record_.launches) {
    record_.launches = launches_;
    has_changed_ = true;
  }
  const auto time = [&](const loaded_code& timed, const abi::launch_block& its_block,
                        std::vector<stopwatch>& times) {
    stopwatch watch;
    watch.start(queue);
    launch(timed, its_block);
    watch.stop(queue);
    times.push_back(std::move(watch));
  };
  if (record_.nanoseconds == 0 && probe_.size() < probed_launches) return time(code, block, probe_);

  if (rounds_.empty() || rounds_.back().is_enqueued()) {
    // Asking the device costs about as much as a launch.
    constexpr std::size_t launches_between_looks = 4;
    const bool has_backlog =
        !rounds_.empty() && untimed_ == 1 + static_cast<std::size_t>(backlog / record_.nanoseconds);
    if (has_backlog && record_.launches > launches_) await_round();
    if (has_backlog || untimed_ < 2 || untimed_ % launches_between_looks == 0) {
      review();
      plan_round();
    }
    if (rounds_.empty() || rounds_.back().is_enqueued()) {
      ++untimed_;
      return launch(code, block);
    }
  }
  untimed_ = 0;
  burst& next = *std::ranges::find_if(
      rounds_.back().bursts, [](const burst& each) { return each.times.size() < each.length; });
  const entrant& chosen = next.index ? entrants_[*next.index] : incumbent_;
  if (const auto its_block = block_for(*chosen.code))
    return time(*chosen.code, *its_block, next.times);
  launch(code, block);
  next.times.emplace_back(); // With no time, it is out.
}

} // namespace falx::runtime
