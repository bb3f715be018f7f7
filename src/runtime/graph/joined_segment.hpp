// The chains among a segment's kernels, and whether the segment runs faster with them.
#pragma once

#include "runtime/graph/layout.hpp"
#include "runtime/window/chain_search.hpp"
#include "runtime/window/trial.hpp"

namespace falx::runtime {

class joined_segment {
public:
  /// Starts the search. `commands` has an entry for each step of `shape`, here and below.
  joined_segment(const layout& shape, const segment& part, const std::vector<recipe>& commands,
                 eagerness wanted);

  struct choice {
    bool joins = false;
    /// Null unless the replay is to be timed.
    ref<trial::lap> timer;
  };
  /// For the next replay.
  choice next();
  /// Whether the joined form, or the plain one, will not be chosen again.
  bool has_ruled_out(bool joined) const;
  /// Says whether a fused kernel has got other code.
  bool take_best_code(const std::vector<recipe>& commands, std::uint64_t runs);

  /// A step's place in a chain, which is run in its first way.
  struct link {
    const chain* whole = nullptr;
    std::size_t position = 0;
  };
  link link_of(step_index step) const;

private:
  void take_chains();

  eagerness wanted_;
  /// Those that are searched, in the search's order.
  std::vector<step_index> steps_;
  ref<chain_search> search_;
  std::vector<chain> chains_;
  std::unordered_map<step_index, link> links_;
  std::optional<trial> forms_;
  std::size_t replays_ = 0;
};

} // namespace falx::runtime
