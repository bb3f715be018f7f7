// How an out-of-order queue spreads independent work over a GPU's in-order streams.
#pragma once

#include <cstddef>

namespace falx {

inline constexpr std::size_t streams_per_queue = 4;

/// The first stream that `is_idle`, so that a program that waits after each command uses only one;
/// or else the one with the least `last_use`. Both take a stream's index.
template <class IsIdle, class LastUse>
std::size_t least_busy_stream(const IsIdle& is_idle, const LastUse& last_use) {
  std::size_t oldest = 0;
  for (std::size_t index = 0; index < streams_per_queue; ++index) {
    if (is_idle(index)) return index;
    if (last_use(index) < last_use(oldest)) oldest = index;
  }
  return oldest;
}

} // namespace falx
