// A graph of tasks, laid out so that running it needs no allocation and no look at its edges.
//
// Runs of tasks without a fork or a join become chains, and a chain's level is one past the deepest
// that it depends on. Levels run one after another, and the chains of a level side by side.
//
//   a -> b -> c -> e        level 0: a b
//         \-> d ->/         level 1: c | d
//                           level 2: e
#pragma once

#include "adapters/cpu/commands/task.hpp"

#include <deque>

namespace falx::cpu {

class plan {
public:
  /// For each task, the earlier ones that it follows, without repeats. At first all do nothing.
  explicit plan(std::span<const std::span<const std::uint32_t>> predecessors);

  /// Copies the task's payload. The plan must not be running.
  void set(std::uint32_t index, const task& action);
  /// `times` has room for every task, or is null.
  void run(seat& runner, ur_falx_interval_t* times) const;

private:
  struct alignas(abi::max_alignment) payload_line {
    std::byte bytes[abi::max_alignment];
  };

  struct step {
    task action;
    std::uint32_t index = 0;
    /// The next step is of the same chain.
    bool is_followed = false;
    std::vector<payload_line> payload;
  };

  struct level {
    std::uint32_t first_chain;
    std::uint32_t chain_count;
    pace* history;
  };

  struct level_run;

  /// Runs the launches that join the step, and gives their number with it: 0 if there are none.
  std::size_t run_in_tiles(std::size_t first, seat& runner) const;
  void run_chains(std::size_t first, std::size_t last, seat& runner,
                  ur_falx_interval_t* times) const;

  /// By level, then by chain.
  std::vector<step> steps_;
  std::vector<std::uint32_t> step_of_;
  /// Each chain's first step, and then the number of steps.
  std::vector<std::uint32_t> chain_starts_;
  std::vector<level> levels_;
  std::deque<pace> histories_;
};

} // namespace falx::cpu
