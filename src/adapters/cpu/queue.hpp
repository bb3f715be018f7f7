#pragma once

#include "adapters/common/queue.hpp"
#include "adapters/cpu/commands/stream.hpp"

namespace falx::cpu {

class context;
class device;

class queue final : public adapter::queue {
public:
  queue(context& owner, device& target_device, ur_queue_flags_t queue_flags);
  ~queue() override;

  adapter::ref<adapter::event> launch(const adapter::launch_operation& operation,
                                      const adapter::submission& order) override;
  adapter::ref<adapter::event> copy(const adapter::copy_operation& operation,
                                    const adapter::submission& order) override;
  adapter::ref<adapter::event> fill(const adapter::fill_operation& operation,
                                    const adapter::submission& order) override;
  adapter::ref<adapter::event> mark(const adapter::submission& order) override;

  void finish() override;
  bool idle() override { return line_.poll(line_.end().ticket); }

  /// Without `times` the command is timed only if its event needs that.
  adapter::ref<adapter::event> submit(const task& action, const adapter::submission& order,
                                      std::shared_ptr<timing> times = {});

  milestone end() { return line_.end(); }
  /// Helps to run the commands up to one of its own. Throws if one has failed to run.
  void wait(milestone reached);

private:
  stream& line_;
};

} // namespace falx::cpu
