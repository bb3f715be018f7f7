#pragma once

#include "adapters/common/queue.hpp"
#include "adapters/cpu/commands/stream.hpp"

namespace falx::cpu {

/// A name for a milestone. The command knows nothing of it.
class event final : public adapter::event {
public:
  event(adapter::queue& source_queue, ur_command_t command, std::shared_ptr<timing> command_times)
      : adapter::event(source_queue, command), times(std::move(command_times)) {}

  /// Released events are kept for reuse.
  static void* operator new(std::size_t size);
  static void operator delete(void* storage);

  ur_event_status_t status() override;
  void wait() override;
  std::uint64_t time(ur_profiling_info_t moment) override;
  bool timed() const override { return times != nullptr; }

  milestone end{};
  const std::shared_ptr<timing> times;
};

} // namespace falx::cpu
