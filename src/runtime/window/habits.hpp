// Learns which launches a program makes one straight after another, and has them searched for
// chains.
#pragma once

#include "runtime/window/chain_search.hpp"
#include "runtime/window/replay.hpp"
#include "runtime/window/trial.hpp"

#include <unordered_map>

namespace falx::runtime {

/// A chain that a queue is expected to meet again.
struct habitual_chain {
  habitual_chain(chain found, std::vector<std::uint64_t> its_keys, const device_impl& device,
                 eagerness wanted);

  chain links;
  /// key_of each launch.
  std::vector<std::uint64_t> keys;
  trial ways;
  /// For a tiled run, and for an overlapped one.
  std::array<replay_pool, 2> replays;
  std::size_t runs = 0;
  /// It rises when the program does not go through with the chain, and falls when it does.
  int doubt = 0;
};

/// The stream's lock guards it.
class habits {
public:
  explicit habits(eagerness wanted) : wanted_(wanted) {}

  /// Gives the chain that the launch is expected to start, or null. `is_prompt` says that it came
  /// straight after the launch before.
  habitual_chain* observe(const kernel_action& launch, bool is_prompt, stream::turn& turn);
  /// Whether it still matters how soon the next launch comes.
  bool is_curious() const { return !recording_.empty() || (previous_ && !previous_->was_searched); }
  /// Ends the chain. With `may_return`, its launches are searched again if they keep coming.
  void drop(habitual_chain& lost, bool may_return, stream::turn& turn);

private:
  struct habit {
    /// The launch that has promptly followed this one, `streak` times in a row.
    std::uint64_t next = 0;
    std::uint32_t streak = 0;
    std::uint32_t streak_needed = 3;
    bool was_searched = false;
    /// The chain that it started was slower than its launches.
    bool has_lost = false;
    std::unique_ptr<habitual_chain> starts;
  };

  struct search {
    std::vector<std::uint64_t> keys;
    ref<chain_search> work;
  };

  void record(const kernel_action& launch, std::uint64_t key, habit& own);
  void end_recording();
  void take_results(const device_impl& device);
  void make_room();

  const eagerness wanted_;
  std::unordered_map<std::uint64_t, habit> habits_;
  habit* previous_ = nullptr;
  /// Launches that have followed each other as they usually do, and their keys.
  std::vector<kernel_action> recording_;
  std::vector<std::uint64_t> recorded_keys_;
  std::deque<search> searches_;
};

} // namespace falx::runtime
