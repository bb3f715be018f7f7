#pragma once

#include "adapters/common/executable.hpp"
#include "adapters/cpu/commands/plan.hpp"

namespace falx::cpu {

/// A submission is one command of the queue, which runs the plan.
class executable final : public adapter::executable {
public:
  executable(const std::deque<adapter::command>& commands, bool timed);

  adapter::ref<adapter::event> enqueue(adapter::queue& on,
                                       const adapter::submission& order) override;
  bool update(const adapter::command& changed) override;

private:
  plan plan_;
  const std::size_t command_count_;
  const bool timed_;
};

} // namespace falx::cpu
