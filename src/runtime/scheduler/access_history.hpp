#pragma once

#include "runtime/scheduler/task.hpp"

namespace falx::runtime {

/// The commands that a new access to one piece of memory may have to wait for.
class access_history {
public:
  void add_conflicts(bool writes, fence_list& earlier) const {
    if (!writer_.known_finished()) earlier.push_back(writer_);
    if (writes) readers_.append_to(earlier);
  }

  /// `end` must come after the conflicts.
  void record(bool writes, const fence& end) {
    if (writes) {
      writer_ = end;
      readers_.clear();
    } else {
      readers_.add(end);
    }
  }

private:
  fence writer_;
  fence_set readers_;
};

} // namespace falx::runtime
