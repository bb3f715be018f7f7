#pragma once

#include "adapters/common/command.hpp"
#include "adapters/common/queue.hpp"

namespace falx::adapter {

/// A command buffer's commands, made ready to run. No two calls overlap, each submission is made to
/// wait for the one before, and none is in flight during update() or destruction.
class executable {
public:
  virtual ~executable() = default;

  /// Always returns an event. If the executable is timed, it sets the event's `replay`.
  virtual ref<event> enqueue(queue& on, const submission& order) = 0;
  /// The command has another operation, perhaps of another kind. On false the executable is thrown
  /// away, and a new one made for the next submission.
  virtual bool update(const command&) { return false; }
};

/// Enqueues the commands one by one, with a timestamp between each two if `timed`.
std::unique_ptr<executable> emulate(const std::deque<command>& commands, bool timed);

} // namespace falx::adapter
