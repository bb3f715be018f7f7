// Where a compile's time goes, for FALX_DUMP.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace falx::jit {

/// Passes nest. Each is charged for the time in which it is the innermost.
class pass_clock {
public:
  void enter(std::string_view name);
  void leave();

  /// A line for each pass that took a millisecond or more, the slowest first.
  std::string report() const;

private:
  using clock = std::chrono::steady_clock;

  void charge();

  std::map<std::string, clock::duration> totals_;
  std::vector<clock::duration*> running_;
  clock::time_point charged_until_;
};

} // namespace falx::jit
