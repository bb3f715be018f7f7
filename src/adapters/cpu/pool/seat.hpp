// The right to run work on one compute unit. Only the thread that holds a seat calls its methods.
#pragma once

#include "adapters/cpu/pool/job.hpp"
#include "adapters/cpu/pool/kernel_memory.hpp"

#include <array>

namespace falx::cpu {

class team;

/// How long one item of some recurring work has taken lately. Any thread may use it.
class alignas(cache_line) pace {
public:
  /// Work that has never run counts as slow.
  static constexpr float unknown = 1e9F;

  explicit pace(float ticks_per_item = unknown) : ticks_per_item_(ticks_per_item) {}

  float ticks_per_item() const { return ticks_per_item_.load(std::memory_order_relaxed); }
  void record(ticks taken, float items);

private:
  std::atomic<float> ticks_per_item_;
};

class seat {
public:
  /// Work that takes less than this is finished before another thread could join it.
  static constexpr ticks worth_sharing = 3 * microsecond;

  /// Seats that are neighbours in a team.
  struct span {
    std::size_t first;
    std::size_t last;
  };

  seat(team& owner, std::size_t team_size, std::size_t position, span on_its_node,
       std::vector<unsigned> allowed_cpus)
      : home(owner), index(position), node(on_its_node), cpus(std::move(allowed_cpus)),
        jobs_{job(team_size), job(team_size)} {}

  /// Runs all of `what`, with as many other threads as its history makes worthwhile.
  void spread(const work& what, pace& history, float items_per_unit = 1);

  /// Works on the jobs opened since `seen`, which it updates. With a `limit`, only on those of the
  /// same owner up to that ticket. False if there was none.
  bool help(std::uint32_t& seen, const purpose* limit = nullptr);

  void reset_after_fork();

  team& home;
  const std::size_t index;
  /// Those on its NUMA node.
  const span node;
  /// Where its worker may run, ascending.
  const std::vector<unsigned> cpus;
  alignas(cache_line) purpose current;
  cpu::workspace workspace;
  cpu::side_stack side_stack;

private:
  void run_alone(const work& what, pace& history, float items_per_unit);
  void share(const work& what, pace& history, float items_per_unit);
  /// Returns the number of units that it ran.
  template <class Between> std::uint64_t work_on(job& shared, std::size_t start, Between between);
  bool is_wanted_by(const job& shared) const;
  void join(job& shared);
  void wait_for_helpers(job& shared);

  /// The work that this seat has shared since it last saw the guest's seat taken.
  float unattended_ticks_ = 0;
  std::size_t depth_ = 0;
  std::array<job, 2> jobs_;
};

} // namespace falx::cpu
