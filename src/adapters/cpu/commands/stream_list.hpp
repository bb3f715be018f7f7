// The streams of a context, kept so that asking what is pending costs nothing for the idle ones.
#pragma once

#include "adapters/cpu/commands/stream.hpp"

#include <list>

namespace falx::cpu {

/// Any thread may call any method.
class stream_list {
  struct entry {
    stream& line;
    std::atomic<bool> is_busy{false};
  };

public:
  using member = std::list<entry>::iterator;

  member add(stream& line);
  void remove(member);

  /// Must follow each push to the member's stream.
  void note_push(member which) {
    if (!which->is_busy.load()) mark_busy(which);
  }

  /// The end of each stream that has not finished.
  std::vector<milestone> pending();

private:
  void mark_busy(member);

  std::mutex mutex_;
  std::list<entry> busy_;
  std::list<entry> idle_;
};

} // namespace falx::cpu
