// The graph that both programs replay: a chain of kernels that each add one to a few counts.
#pragma once

#include "../micro/harness.hpp"

#include <algorithm>

namespace micro {

constexpr int chain_length = 1000;
constexpr std::size_t most_replays = 101;

/// Prints the time of each node.
inline void report_chain(const char* name, const timing& time, const std::vector<int>& counts) {
  report_latency(name, chain_length, time,
                 std::count(counts.begin(), counts.end(), time.calls * chain_length) == tiny_items);
}

} // namespace micro
