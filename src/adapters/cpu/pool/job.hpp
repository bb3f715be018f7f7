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
///
/// What a thread touches does not grow with the team. Neighbouring seats form a cluster, which
/// counts its own helpers and knows which of its parts are empty; and nobody resets the cursors.
class job {
public:
  static constexpr std::size_t most_seats = 4096;

  struct piece {
    std::uint64_t first;
    std::uint64_t last;
  };

  explicit job(std::size_t seats);

  /// For the owner, while the job is closed and empty. No piece but a part's last is smaller than
  /// `least`.
  void open(const work& what, purpose reason, std::size_t part_count, std::uint64_t least);
  /// Admits no more helpers.
  void close() { open_parts_ = 0; }
  bool has_helpers() const;
  void sleep_while_helped(const timespec* timeout);
  /// After fork, where the helpers no longer exist.
  void reset();

  /// How many parts it has, or 0 if it is closed.
  std::size_t open_parts() const { return open_parts_.load(); }
  /// How many threads have asked for a part, the owner included.
  std::size_t arrivals() const { return arrivals_.load(std::memory_order_relaxed); }
  /// On success the rest of the job may be used until leave().
  bool enter(std::size_t seat);
  void leave(std::size_t seat);

  const work& task() const { return task_; }
  purpose reason() const { return reason_; }
  std::size_t part_count() const { return part_count_; }
  /// 1 for the first helper that asks, then 2, and so on.
  std::size_t next_arrival() { return arrivals_.fetch_add(1, std::memory_order_relaxed); }
  /// The first part from `first` on that may have pieces left, or that may not have been begun.
  /// `last` if there is none before that.
  std::size_t next_unfinished(std::size_t first, std::size_t last) const;
  std::size_t next_unbegun(std::size_t first, std::size_t last) const;
  std::optional<piece> take(std::size_t index);

private:
  static constexpr std::uint32_t sleeping_bit = 1U << 31;

  struct alignas(cache_line) cluster {
    std::atomic<std::uint32_t> helpers{0};
    /// A bit for each of its parts.
    std::atomic<std::uint64_t> begun{0};
    std::atomic<std::uint64_t> emptied{0};
  };

  struct alignas(cache_line) cursor {
    /// The grains that have been taken, counted from `origin_`. Anything less stands for none.
    std::atomic<std::uint64_t> taken{0};
  };

  std::size_t next_without(std::atomic<std::uint64_t> cluster::* marks, std::size_t first,
                           std::size_t last) const;
  void note_emptied(std::size_t index);

  alignas(cache_line) std::atomic<std::uint32_t> open_parts_{0};
  const std::size_t cluster_size_;
  std::vector<cluster> clusters_;
  alignas(cache_line) std::atomic<std::uint32_t> arrivals_{0};
  /// A bit for each cluster whose parts are all empty.
  alignas(cache_line) std::atomic<std::uint64_t> emptied_clusters_{0};
  alignas(cache_line) work task_{};
  purpose reason_;
  std::uint64_t least_grains_ = 1;
  std::size_t part_count_ = 0;
  /// Each part has so many grains, and the first `longer_parts_` one more.
  std::uint64_t part_grains_ = 0;
  std::size_t longer_parts_ = 0;
  std::uint64_t origin_ = 0;
  std::vector<cursor> cursors_;
};

} // namespace falx::cpu
