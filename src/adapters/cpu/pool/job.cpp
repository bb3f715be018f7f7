#include "adapters/cpu/pool/job.hpp"

#include <algorithm>

namespace falx::cpu {

void job::open(const work& what, purpose reason, std::size_t part_count, std::uint64_t least) {
  if (parts_.size() < part_count) parts_ = std::vector<part>(part_count);
  task_ = what;
  reason_ = reason;
  least_ = least;
  part_count_ = part_count;

  const std::uint64_t grains = (what.units - 1) / what.grain + 1;
  const std::uint64_t each = grains / part_count;
  const std::uint64_t longer = grains % part_count;
  std::uint64_t first = 0;
  for (std::size_t index = 0; index < part_count; ++index) {
    part& share = parts_[index];
    share.next.store(first, std::memory_order_relaxed);
    share.first = first;
    first += std::min((each + (index < longer)) * what.grain, what.units - first);
    share.last = first;
  }
  arrivals_.store(1, std::memory_order_relaxed);
  gate_.fetch_or(open_bit);
}

void job::sleep_while_helped(const timespec* timeout) {
  const std::uint32_t seen = gate_.fetch_or(sleeping_bit) | sleeping_bit;
  if ((seen & count_mask) != 0) sleep_while(gate_, seen, timeout);
  gate_.fetch_and(~sleeping_bit);
}

bool job::enter() {
  if ((gate_.load() & open_bit) == 0) return false;
  if ((gate_.fetch_add(1) & open_bit) != 0) return true;
  leave();
  return false;
}

void job::leave() {
  if (gate_.fetch_sub(1) == (sleeping_bit | 1)) wake_sleepers(gate_);
}

bool job::untouched(std::size_t index) const {
  return parts_[index].next.load(std::memory_order_relaxed) == parts_[index].first;
}

std::optional<job::piece> job::take(std::size_t index) {
  // Small enough that uneven work balances, large enough that few pieces are needed.
  constexpr std::uint64_t fraction = 8;
  part& share = parts_[index];
  for (std::uint64_t first = share.next.load(std::memory_order_relaxed); first < share.last;) {
    const std::uint64_t left = share.last - first;
    const std::uint64_t grains = (std::max(left / fraction, least_) - 1) / task_.grain + 1;
    const std::uint64_t last = first + std::min(grains * task_.grain, left);
    if (!share.next.compare_exchange_weak(first, last, std::memory_order_relaxed)) continue;
    if (!task_.runs_backwards) return piece{first, last};
    // The mirror image, in whole grains.
    const auto mirrored = [&](std::uint64_t unit) {
      const std::uint64_t grain = task_.grain;
      const std::uint64_t beyond = (share.last + grain - 1) / grain - (unit + grain - 1) / grain;
      return std::min(share.first + beyond * grain, share.last);
    };
    return piece{mirrored(last), mirrored(first)};
  }
  return std::nullopt;
}

} // namespace falx::cpu
