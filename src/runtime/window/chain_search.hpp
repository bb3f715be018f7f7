// A search for chains that does not hold the program up.
#pragma once

#include "runtime/window/chains.hpp"
#include "runtime/window/eagerness.hpp"

namespace falx::runtime {

class chain_search : public shared_object {
public:
  /// Searches each run as find_chains does: at once if the cache has all that this takes, and else
  /// in the background. A chain's `first` counts the launches of all runs.
  static ref<chain_search> start(std::vector<std::vector<kernel_action>> runs, eagerness wanted);

  bool has_ended() const { return has_ended_; }
  /// Once it has ended.
  std::vector<chain> take_chains() { return std::move(found_); }

private:
  void search(effort allowed);

  std::vector<std::vector<kernel_action>> runs_;
  std::vector<chain> found_;
  std::atomic<bool> has_ended_ = false;
};

} // namespace falx::runtime
