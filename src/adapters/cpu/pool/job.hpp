// A range of units that several threads work through together.
#pragma once

#include "adapters/cpu/pool/waiting.hpp"

#include <optional>
#include <vector>

namespace falx::cpu {

class client;
class seat;

/// Units that are independent of each other, so that any split is correct.
struct work {
  void (*run)(const void* data, std::uint64_t first, std::uint64_t last, seat& runner) noexcept;
  const void* data;
  std::uint64_t units;
  /// Pieces start at multiples of this.
  std::uint64_t grain = 1;
  /// A unit may spread work of its own, which may not.
  bool nests = false;
  /// Each thread's share is taken from its end, which the work before has left in the caches.
  bool runs_backwards = false;
};

/// The command on whose behalf something runs.
struct purpose {
  client* owner = nullptr;
  std::uint64_t ticket = 0;
};

/// The range is cut into contiguous parts, each with a cursor from which threads take ever smaller
/// pieces. A job is reused but never freed, so any thread may try to enter one at any time.
class job {
public:
  struct piece {
    std::uint64_t first;
    std::uint64_t last;
  };

  /// For the owner, while the job is closed and empty. No piece but a part's last is smaller than
  /// `least`.
  void open(const work& what, purpose reason, std::size_t part_count, std::uint64_t least);
  /// Admits no more helpers.
  void close() { gate_.fetch_and(~open_bit); }
  bool has_helpers() const { return (gate_.load() & count_mask) != 0; }
  void sleep_while_helped(const timespec* timeout);
  /// After fork, where the helpers no longer exist.
  void reset() { gate_ = 0; }

  /// On success the rest of the job may be used until leave().
  bool enter();
  void leave();

  const work& task() const { return task_; }
  purpose reason() const { return reason_; }
  std::size_t part_count() const { return part_count_; }
  /// 1 for the first helper that asks, then 2, and so on.
  std::size_t next_arrival() { return arrivals_.fetch_add(1, std::memory_order_relaxed); }
  bool untouched(std::size_t index) const;
  std::optional<piece> take(std::size_t index);

private:
  static constexpr std::uint32_t open_bit = 1U << 31;
  static constexpr std::uint32_t sleeping_bit = 1U << 30;
  static constexpr std::uint32_t count_mask = sleeping_bit - 1;

  struct alignas(cache_line) part {
    std::atomic<std::uint64_t> next;
    std::uint64_t first;
    std::uint64_t last;
  };

  alignas(cache_line) std::atomic<std::uint32_t> gate_{0};
  std::atomic<std::uint32_t> arrivals_{0};
  alignas(cache_line) work task_{};
  purpose reason_;
  std::uint64_t least_ = 1;
  std::size_t part_count_ = 0;
  std::vector<part> parts_;
};

} // namespace falx::cpu
