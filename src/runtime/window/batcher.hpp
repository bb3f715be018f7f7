// Gathers small launches that come close together, and replays a sequence that it has met before as
// one graph, which costs the host about as much as one launch.
#pragma once

#include "runtime/window/eagerness.hpp"
#include "runtime/window/held_launches.hpp"
#include "runtime/window/replay.hpp"

#include <unordered_map>

namespace falx::runtime {

/// The stream's lock guards it.
class batcher {
public:
  batcher(const device_impl& device, eagerness wanted);

  /// The next launch comes after a pause, a wait or another command. Nothing is held.
  void start_burst() { burst_ = 0; }
  /// Holds the launch, or sends it with those before it. False if it is not for a batch: then those
  /// are sent, and it is left to the caller.
  bool take(const kernel_action& launch, ticket first, ticket last, stream::turn& turn);
  /// `is_late` says that the device may have had to wait.
  void send(stream::turn& turn, bool is_late);
  bool is_on() const { return is_on_; }
  bool empty() const { return held_.empty(); }

private:
  /// A replay that a background thread is making.
  struct order : shared_object {
    ref<replay> made;
    std::atomic<bool> has_ended = false;
  };

  struct sequence {
    std::size_t length = 0;
    std::size_t sightings = 0;
    replay_pool replays;
    ref<order> awaited;
  };

  bool wants(const kernel_action& launch);
  bool is_full_before(const kernel_action& next, ticket last) const;
  /// Null if the launches are to go one by one.
  replay* replay_for(std::span<const held_launch> launches, stream::turn& turn);
  void order_replay(sequence& known, stream& on);
  void score(int points);

  const bool is_on_;
  const eagerness wanted_;
  held_launches held_;
  std::vector<launch_record> records_;
  std::unordered_map<std::uint64_t, sequence> sequences_;

  /// The launches so far in this burst, and the code of its first.
  std::size_t burst_ = 0;
  const void* burst_start_ = nullptr;
  /// For the first code of a burst that the program has followed with work of its own, its length.
  std::unordered_map<const void*, std::size_t> late_ends_;
  std::size_t expected_end_ = 0;

  /// How well holding has paid lately. When that is too badly, so many launches are not held.
  int credit_ = 0;
  std::size_t resting_ = 0;
  std::size_t next_rest_ = 256;
};

} // namespace falx::runtime
