#include "runtime/window/trial.hpp"

#include "runtime/kernels/build.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace falx::runtime {
namespace {

/// Of each way. The least time counts.
constexpr std::size_t timed_runs = 3;
/// Another way must take less than this share of the guess's time.
constexpr double winning_share = 0.98;
/// Asking the device costs about as much as a launch.
constexpr std::size_t runs_between_looks = 4;

/// This run's results, which a graph that is finalized again and again asks for each time.
struct verdict_shelf {
  std::mutex mutex;
  std::map<cache::key, std::optional<std::size_t>> known;
};

verdict_shelf& verdicts() {
  static immortal<verdict_shelf> only;
  return *only;
}

} // namespace

trial::trial(std::string subject, std::vector<way> ways, std::optional<cache::key> key)
    : subject_(std::move(subject)), ways_(std::move(ways)), key_(key) {
  if (!key) return;
  const std::lock_guard lock(verdicts().mutex);
  const auto [place, is_new] = verdicts().known.try_emplace(*key);
  if (const auto stored = is_new ? the_cache().load(*key) : std::nullopt;
      stored && stored->size() == 1 && std::size_t(stored->front()) < ways_.size())
    place->second = std::size_t(stored->front());
  winner_ = place->second;
}

trial::run trial::next(bool has_settled) {
  if (!key_) return {runs_++ % ways_.size()};
  if (!winner_ && laps_.size() < timed_runs * ways_.size() && (has_settled || !laps_.empty())) {
    laps_.push_back(make_ref<lap>());
    return {(laps_.size() - 1) % ways_.size(), laps_.back()};
  }
  if (!laps_.empty() && runs_++ % runs_between_looks == 0 &&
      std::ranges::all_of(laps_.rbegin(), laps_.rend(), [](const ref<lap>& each) {
        return each->has_stopped_ && !each->watch_.is_running();
      }))
    judge();
  return {winner_.value_or(0)};
}

void trial::judge() {
  std::vector<double> times(ways_.size(), INFINITY);
  for (std::size_t index = 0; index < laps_.size(); ++index) {
    const std::size_t own = index % ways_.size();
    if (const double time = laps_[index]->watch_.nanoseconds(); time != 0)
      times[own] = std::min(times[own], time + ways_[own].handicap);
  }
  laps_.clear();
  std::vector<std::string> parts;
  parts.reserve(ways_.size());
  for (std::size_t own = 0; own < ways_.size(); ++own)
    parts.push_back(concat(ways_[own].name, ' ', std::llround(std::min(times[own], 1e15)), " ns"));
  times.front() *= winning_share;
  winner_ = std::ranges::min_element(times) - times.begin();
  log::note(log::topic::jit, "timed ", subject_, ": ", join(parts, ", "), "; the choice is ",
            ways_[*winner_].name);
  {
    const std::lock_guard lock(verdicts().mutex);
    verdicts().known[*key_] = winner_;
  }
  compile_later(urgency::foreseen,
                [key = *key_, byte = std::byte(*winner_)] { the_cache().save(key, {&byte, 1}); });
}

} // namespace falx::runtime
