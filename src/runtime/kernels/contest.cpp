#include "runtime/kernels/contest.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace falx::runtime {
namespace {

/// A smaller gain is noise, or not worth the doubt.
constexpr double margin = 0.985;
/// The incumbent's two times agree if they are this close, or closer than half the gain.
constexpr double agreement = 1.02;
/// Wins by amounts that differ more are put down to the data.
constexpr double spread = 0.25;
constexpr unsigned points_to_win = 4;
constexpr unsigned most_draws = 3;
constexpr std::size_t most_mergers = 4;

} // namespace

bool challenger::has_won() const { return !is_out && points >= points_to_win; }

void contest::begin(const jit::plan& guess, std::span<const jit::plan> others) {
  guess_ = incumbent_ = guess;
  for (const jit::plan& each : others) challengers.push_back({each});
  stage_ = others.empty() ? last_stage + 1 : 1;
}

void contest::end() {
  stage_ = last_stage + 1;
  challengers.clear();
}

void contest::compare(std::size_t index, double before, double time, double after) {
  challenger& subject = challengers[index];
  const auto [low, high] = std::minmax(before, after);
  const auto ratio = static_cast<float>(time / low);
  const bool is_consistent = subject.points == 0 || std::abs(ratio / subject.ratio - 1) < spread;
  if (ratio < margin && is_consistent) {
    subject.points +=
        high < agreement * low || high - low < std::min((low - time) / 2, low / 10) ? 2 : 1;
    ++subject.wins;
    subject.ratio =
        subject.wins == 1 ? ratio : subject.ratio + (ratio - subject.ratio) / subject.wins;
    return;
  }
  subject.ratio = ratio;
  // Wins that come with draws between them may be luck.
  subject.points = subject.wins = 0;
  subject.is_out = time > margin * high || ++subject.draws == most_draws;
}

std::optional<std::size_t> contest::leader() const {
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < challengers.size(); ++index)
    if (challengers[index].has_won() &&
        (!best || challengers[index].ratio < challengers[*best].ratio))
      best = index;
  return best;
}

void contest::advance() {
  const std::vector<challenger> former = std::exchange(challengers, {});
  std::vector<challenger> winners = former;
  std::erase_if(winners, [](const challenger& each) { return !each.has_won(); });
  std::ranges::sort(winners, {}, &challenger::ratio);
  if (!winners.empty()) incumbent_ = winners.front().plan;
  if (stage_++ == last_stage) return;

  const auto enter = [&](const jit::plan& merger) {
    if (challengers.size() < most_mergers &&
        std::ranges::count(former, merger, &challenger::plan) == 0 &&
        std::ranges::count(challengers, merger, &challenger::plan) == 0 && merger != incumbent_)
      challengers.push_back({merger});
  };
  jit::plan all = incumbent_;
  for (const challenger& each : winners) all = merge(guess_, all, each.plan);
  enter(all);
  for (const challenger& each : winners) enter(merge(guess_, incumbent_, each.plan));
  if (challengers.empty()) end();
}

std::optional<jit::plan> contest::incumbent() const {
  return incumbent_ != guess_ ? std::optional(incumbent_) : std::nullopt;
}

void contest::save(cache::record_writer& write) const {
  write(stage_, guess_, incumbent_, challengers);
}

bool contest::restore(cache::record_reader& read) {
  return read(stage_, guess_, incumbent_, challengers);
}

} // namespace falx::runtime
