#include "runtime/window/habits.hpp"

#include "support/log.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

constexpr std::size_t longest_recording = 64;
constexpr std::size_t most_habits = 4096;
/// Launches in a graph of their own cannot be in a batch, which saves about this much on each.
constexpr double nanoseconds_saved_by_a_batch = 2500;

std::vector<trial::way> ways_of(const chain& links, const device_impl& device) {
  std::vector<trial::way> ways;
  ways.reserve(links.ways.size());
  for (const joining each : links.ways)
    ways.push_back({name_of(each),
                    each == joining::overlapped && device.model().gpu
                        ? nanoseconds_saved_by_a_batch * static_cast<double>(links.patterns.size())
                        : 0});
  return ways;
}

} // namespace

habitual_chain::habitual_chain(chain found, std::vector<std::uint64_t> its_keys,
                               const device_impl& device, eagerness wanted)
    : links(std::move(found)), keys(std::move(its_keys)),
      ways(links.name, ways_of(links, device),
           wanted == eagerness::always ? std::nullopt : std::optional(links.identity)) {}

habitual_chain* habits::observe(const kernel_action& launch, bool is_prompt, stream::turn& turn) {
  const std::uint64_t key = key_of(launch);
  const bool was_expected = is_prompt && previous_ && previous_->next == key;
  if (previous_) {
    previous_->streak = was_expected ? std::min(previous_->streak + 1, 1U << 30) : is_prompt;
    previous_->next = key;
  }
  if (!was_expected && !recording_.empty()) {
    habits_[recorded_keys_.front()].streak = 0;
    recording_.clear();
    recorded_keys_.clear();
  }
  if (habits_.size() >= most_habits) make_room();
  habit& own = *(previous_ = &habits_[key]);
  // A recording had best start where the program's sequence does, and only a loop has no such
  // place.
  const std::uint32_t streak_to_start = (was_expected ? 2 : 1) * own.streak_needed;
  if (!recording_.empty() || (!own.was_searched && own.streak >= streak_to_start))
    record(launch, key, own);
  if (!searches_.empty()) take_results(turn.target().device());
  return own.starts.get();
}

void habits::record(const kernel_action& launch, std::uint64_t key, habit& own) {
  recording_.push_back(launch);
  recorded_keys_.push_back(key);
  if (own.streak == 0 || recording_.size() == longest_recording ||
      std::ranges::count(recorded_keys_, own.next) != 0)
    end_recording();
}

void habits::end_recording() {
  std::vector<std::uint64_t> keys = std::exchange(recorded_keys_, {});
  std::vector<std::vector<kernel_action>> runs;
  runs.push_back(std::exchange(recording_, {}));
  // The last may yet turn out to start something.
  for (const std::uint64_t key : keys) habits_[key].was_searched |= habits_[key].streak != 0;
  if (keys.size() > 1)
    searches_.push_back({std::move(keys), chain_search::start(std::move(runs), wanted_)});
}

void habits::take_results(const device_impl& device) {
  for (; !searches_.empty() && searches_.front().work->has_ended(); searches_.pop_front()) {
    const search& ended = searches_.front();
    for (chain& found : ended.work->take_chains()) {
      const auto keys = std::span(ended.keys).subspan(found.first, found.patterns.size());
      std::unique_ptr<habitual_chain>& place = habits_[keys.front()].starts;
      if (place || habits_[keys.front()].has_lost) continue;
      log::note(log::topic::runtime, found.description());
      place = std::make_unique<habitual_chain>(
          std::move(found), std::vector(keys.begin(), keys.end()), device, wanted_);
    }
  }
}

void habits::drop(habitual_chain& lost, bool may_return, stream::turn& turn) {
  for (replay_pool& each : lost.replays) each.clear(turn);
  for (const std::uint64_t key : lost.keys) {
    if (!may_return) break;
    habit& each = habits_[key];
    each.was_searched = false;
    each.streak = 0;
    each.streak_needed = std::min(8 * each.streak_needed, 1U << 24);
  }
  const std::uint64_t first = lost.keys.front();
  habits_[first].has_lost = !may_return;
  habits_[first].starts.reset();
}

// A program whose pointers keep changing leaves many habits that never come again.
void habits::make_room() {
  previous_ = nullptr;
  std::erase_if(habits_, [](const auto& entry) { return !entry.second.starts; });
}

} // namespace falx::runtime
