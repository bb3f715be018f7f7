#include "runtime/window/batcher.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/tuner.hpp"
#include "support/log.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

/// So many at the start of a burst go at once, and keep the device busy while a batch is gathered.
constexpr std::size_t leading_launches = 3;
constexpr std::size_t shortest_batch = 5;
constexpr std::size_t usual_batch = 32;
constexpr std::size_t longest_batch = 128;
/// A larger launch takes the device longer than it takes the host.
constexpr std::uint64_t most_batched_items = 1 << 21;
/// Making a graph holds up the driver's other calls, which a short loop would not win back.
constexpr std::size_t sightings_before_a_graph = 12;
constexpr std::size_t most_sequences = 256;
constexpr int most_credit = 16;

} // namespace

batcher::batcher(const device_impl& device, eagerness wanted)
    : is_on_(device.model().gpu && device.model().gpu->replays_graphs), wanted_(wanted) {}

bool batcher::wants(const kernel_action& launch) {
  if (!is_on_) return false;
  if (burst_++ == 0) {
    burst_start_ = launch.prepared.table;
    const auto found = late_ends_.find(burst_start_);
    expected_end_ = found == late_ends_.end() ? 0 : found->second;
  }
  if (burst_ <= leading_launches) return false;
  if (resting_ != 0) {
    --resting_;
    return false;
  }
  const auto [x, y, z] = launch.prepared.block.global_size;
  const tuner* const tuning = launch.prepared.chosen->tuning.get();
  return x * y * z <= most_batched_items &&
         (wanted_ == eagerness::always || !tuning || !tuning->is_open());
}

// A batch that ends where the program's loop comes round is followed by its like.
bool batcher::is_full_before(const kernel_action& next, ticket last) const {
  if (held_.empty()) return false;
  const held_launch& first = held_.all().front();
  if (held_.size() == longest_batch || last - first.first >= stream::most_held * 3 / 4) return true;
  return held_.size() >= usual_batch && next.prepared.table == first.launch.prepared.table &&
         (held_.size() >= 2 * usual_batch || next.closure == first.launch.closure);
}

bool batcher::take(const kernel_action& launch, ticket first, ticket last, stream::turn& turn) {
  const bool is_wanted = wants(launch);
  if (!is_wanted || is_full_before(launch, last)) send(turn, false);
  if (!is_wanted) return false;
  held_.add(launch, first, last);
  if (burst_ == expected_end_) send(turn, false);
  return true;
}

void batcher::send(stream::turn& turn, bool is_late) {
  if (held_.empty()) return;
  const std::span<const held_launch> launches = held_.take();
  if (is_late) {
    late_ends_[burst_start_] = burst_;
    score(-most_credit / 4);
  }
  replay* chosen = nullptr;
  // An event for one of them would have to lie inside the graph.
  if (launches.size() < shortest_batch ||
      turn.is_watched(launches.front().first, launches.back().first - 1))
    score(-1);
  else
    try {
      chosen = replay_for(launches, turn);
    } catch (const sycl::exception&) {
      score(-most_credit); // The launches themselves will say what is wrong.
    }
  if (chosen)
    return send_commands(turn, launches.front().first, launches.back().last,
                         [&] { chosen->run(std::span(records_).first(launches.size()), turn); });
  for (const held_launch& each : launches)
    send_commands(turn, each.first, each.last, [&] { enqueue(each.launch, turn); });
}

replay* batcher::replay_for(std::span<const held_launch> launches, stream::turn& turn) {
  std::uint64_t key = 0;
  for (const held_launch& each : launches)
    key = std::rotl(key ^ reinterpret_cast<std::uintptr_t>(each.launch.prepared.code), 29) *
          0x9e37'79b9'7f4a'7c15;
  if (sequences_.size() == most_sequences && !sequences_.contains(key)) {
    for (auto& [its_key, each] : sequences_) each.replays.clear(turn);
    sequences_.clear();
  }
  sequence& known = sequences_.try_emplace(key, launches.size()).first->second;
  if (known.length != launches.size() || ++known.sightings == 1) {
    score(-1);
    return nullptr;
  }
  if (known.sightings < sightings_before_a_graph && wanted_ != eagerness::always) return nullptr;

  records_.resize(std::max(records_.size(), launches.size()));
  for (std::size_t index = 0; index < launches.size(); ++index)
    records_[index].assign(launches[index].launch, turn);
  const auto records = std::span(records_).first(launches.size());
  if (known.awaited && known.awaited->has_ended)
    if (const ref<replay> made = std::exchange(known.awaited, nullptr)->made)
      known.replays.add(made, turn);
  replay* const best = known.replays.best_for(records);
  if (best) score(2);
  if (!best && !known.awaited && known.replays.size() < replay_pool::most_copies)
    order_replay(known, turn.target());
  return best;
}

void batcher::order_replay(sequence& known, stream& on) {
  const auto records = std::span(records_).first(known.length);
  known.awaited = make_ref<order>();
  const auto make = [context = ref(&on.context()), device = ref(&on.device()),
                     launches = std::vector(records.begin(), records.end()),
                     result = known.awaited] {
    // If it throws, the order stays open and no other is made.
    result->made = make_ref<replay>(*context, *device, launches, joining::separate);
    result->has_ended = true;
    log::note(log::topic::runtime, "batching a sequence of ", launches.size(), " launches");
  };
  if (wanted_ == eagerness::always)
    make();
  else
    compile_later(urgency::foreseen, make);
}

void batcher::score(int points) {
  credit_ = std::min(credit_ + points, most_credit);
  if (credit_ > -most_credit || wanted_ == eagerness::always) return;
  credit_ = 0;
  resting_ = next_rest_;
  next_rest_ = std::min<std::size_t>(2 * next_rest_, 1 << 16);
}

} // namespace falx::runtime
