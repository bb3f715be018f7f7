#include "adapters/cpu/commands/stream_list.hpp"

namespace falx::cpu {

stream_list::member stream_list::add(stream& line) {
  const std::lock_guard lock(mutex_);
  return idle_.emplace(idle_.end(), line);
}

void stream_list::remove(member which) {
  const std::lock_guard lock(mutex_);
  (which->is_busy ? busy_ : idle_).erase(which);
}

void stream_list::mark_busy(member which) {
  const std::lock_guard lock(mutex_);
  if (!which->is_busy.exchange(true)) busy_.splice(busy_.end(), idle_, which);
}

std::vector<milestone> stream_list::pending() {
  const std::lock_guard lock(mutex_);
  std::vector<milestone> ends;
  for (member next = busy_.begin(); next != busy_.end();) {
    const member each = next++;
    // This writes and then reads, as a push does, so one of the two sees the other.
    each->is_busy = false;
    if (const milestone end = each->line.end(); end.reached()) {
      idle_.splice(idle_.end(), busy_, each);
    } else {
      each->is_busy = true;
      ends.push_back(end);
    }
  }
  return ends;
}

} // namespace falx::cpu
