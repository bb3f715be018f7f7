#include "adapters/cpu/pool/job.hpp"

#include <algorithm>
#include <bit>

namespace falx::cpu {
namespace {

constexpr auto unordered = std::memory_order_relaxed;

std::uint64_t bit_at(std::size_t place) { return std::uint64_t{1} << place; }

} // namespace

job::job(std::size_t seats)
    : cluster_size_(seats <= 1024 ? 16 : 64), clusters_((seats - 1) / cluster_size_ + 1) {}

void job::open(const work& what, purpose reason, std::size_t part_count, std::uint64_t least) {
  const std::uint64_t grains = (what.units - 1) / what.grain + 1;
  const std::uint64_t beyond_all = origin_ + part_grains_ + (longer_parts_ != 0);
  const bool starts_afresh = cursors_.size() < part_count || beyond_all > UINT64_MAX - grains;
  if (starts_afresh) cursors_ = std::vector<cursor>(part_count);
  origin_ = starts_afresh ? 0 : beyond_all;
  task_ = what;
  reason_ = reason;
  least_grains_ = (least - 1) / what.grain + 1;
  part_count_ = part_count;
  part_grains_ = grains / part_count;
  longer_parts_ = grains % part_count;

  for (std::size_t index = 0; index * cluster_size_ < part_count; ++index) {
    clusters_[index].begun.store(0, unordered);
    clusters_[index].emptied.store(0, unordered);
  }
  emptied_clusters_.store(0, unordered);
  arrivals_.store(1, unordered);
  open_parts_ = part_count;
}

bool job::has_helpers() const {
  return std::ranges::any_of(clusters_, [](const cluster& each) { return each.helpers != 0; });
}

void job::sleep_while_helped(const timespec* timeout) {
  const auto helped =
      std::ranges::find_if(clusters_, [](const cluster& each) { return each.helpers != 0; });
  if (helped == clusters_.end()) return;
  if (const std::uint32_t count = helped->helpers.fetch_or(sleeping_bit); count != 0)
    sleep_while(helped->helpers, count | sleeping_bit, timeout);
  helped->helpers.fetch_and(~sleeping_bit);
}

void job::reset() {
  close();
  for (cluster& each : clusters_) each.helpers = 0;
}

// The owner closes first and counts next, so it sees each helper that has found the job open.
bool job::enter(std::size_t seat) {
  ++clusters_[seat / cluster_size_].helpers;
  if (open_parts() != 0) return true;
  leave(seat);
  return false;
}

void job::leave(std::size_t seat) {
  std::atomic<std::uint32_t>& helpers = clusters_[seat / cluster_size_].helpers;
  if (helpers.fetch_sub(1) == (sleeping_bit | 1)) wake_sleepers(helpers);
}

std::size_t job::next_without(std::atomic<std::uint64_t> cluster::* marks, std::size_t first,
                              std::size_t last) const {
  for (const std::uint64_t emptied = emptied_clusters_.load(unordered); first < last;) {
    const std::size_t index = first / cluster_size_;
    const std::size_t end = std::min((index + 1) * cluster_size_, last);
    if ((emptied & bit_at(index)) == 0) {
      first += std::countr_one((clusters_[index].*marks).load(unordered) >> first % cluster_size_);
      if (first < end) return first;
    }
    first = end;
  }
  return last;
}

std::size_t job::next_unfinished(std::size_t first, std::size_t last) const {
  return next_without(&cluster::emptied, first, last);
}

std::size_t job::next_unbegun(std::size_t first, std::size_t last) const {
  return next_without(&cluster::begun, first, last);
}

void job::note_emptied(std::size_t index) {
  const std::size_t place = index % cluster_size_;
  const std::uint64_t before =
      clusters_[index / cluster_size_].emptied.fetch_or(bit_at(place), unordered);
  const std::size_t members = std::min(cluster_size_, part_count_ - (index - place));
  if (part_count_ > cluster_size_ && static_cast<std::size_t>(std::popcount(before)) + 1 == members)
    emptied_clusters_.fetch_or(bit_at(index / cluster_size_), unordered);
}

std::optional<job::piece> job::take(std::size_t index) {
  // Small enough that uneven work balances, large enough that few pieces are needed.
  constexpr std::uint64_t fraction = 8;
  const std::uint64_t length = part_grains_ + (index < longer_parts_);
  std::atomic<std::uint64_t>& taken = cursors_[index].taken;
  std::uint64_t seen = taken.load(unordered);
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  do {
    first = std::max(seen, origin_) - origin_;
    if (first == length) return std::nullopt;
    last = first + std::min(std::max((length - first) / fraction, least_grains_), length - first);
  } while (!taken.compare_exchange_weak(seen, origin_ + last, unordered));

  if (first == 0)
    clusters_[index / cluster_size_].begun.fetch_or(bit_at(index % cluster_size_), unordered);
  if (last == length) note_emptied(index);
  const auto unit_at = [&](std::uint64_t grains) {
    grains += index * part_grains_ + std::min(index, longer_parts_);
    return grains > (task_.units - 1) / task_.grain ? task_.units : grains * task_.grain;
  };
  if (task_.runs_backwards) return piece{unit_at(length - last), unit_at(length - first)};
  return piece{unit_at(first), unit_at(last)};
}

} // namespace falx::cpu
