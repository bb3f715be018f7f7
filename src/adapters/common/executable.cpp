#include "adapters/common/executable.hpp"

namespace falx::adapter {
namespace {

struct starter {
  queue& on;

  void operator()(std::monostate) const {}
  void operator()(const launch_operation& launch) const {
    on.launch(launch, {UR_COMMAND_KERNEL_LAUNCH});
  }
  void operator()(const copy_operation& copy) const { on.copy(copy, {UR_COMMAND_USM_MEMCPY}); }
  void operator()(const fill_operation& fill) const { on.fill(fill, {UR_COMMAND_USM_FILL}); }
  void operator()(const hint_operation& hint) const {
    on.hint(hint, {hint.advice != 0 ? UR_COMMAND_USM_ADVISE : UR_COMMAND_USM_PREFETCH});
  }
};

class stamped_times final : public replay_times {
public:
  void stamp(queue& on) {
    stamps_.push_back(on.mark({UR_COMMAND_TIMESTAMP_RECORDING_EXP, {}, true}));
  }

private:
  std::vector<ur_falx_interval_t> read() override {
    std::vector<ur_falx_interval_t> times(stamps_.size() - 1);
    std::uint64_t moment = stamps_.front()->time(UR_PROFILING_INFO_COMMAND_END);
    for (std::size_t index = 0; index < times.size(); ++index) {
      times[index].start = moment;
      times[index].end = moment = stamps_[index + 1]->time(UR_PROFILING_INFO_COMMAND_END);
    }
    stamps_.clear();
    return times;
  }

  std::vector<ref<event>> stamps_;
};

class emulation final : public executable {
public:
  emulation(const std::deque<command>& commands, bool timed) : commands_(commands), timed_(timed) {}

  ref<event> enqueue(queue& on, const submission& order) override {
    // Barriers, for a queue that runs its operations out of order.
    const bool in_order = (on.flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    auto times = timed_ ? std::make_unique<stamped_times>() : nullptr;
    const auto separate = [&] {
      if (!in_order) on.mark({UR_COMMAND_EVENTS_WAIT_WITH_BARRIER});
      if (!times) return;
      times->stamp(on);
      if (!in_order) on.mark({UR_COMMAND_EVENTS_WAIT_WITH_BARRIER});
    };
    if (!order.waits.empty()) on.mark({UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, order.waits});
    separate();
    for (const command& step : commands_) {
      std::visit(starter{on}, step.operation());
      separate();
    }
    ref<event> done = on.mark({order.type, {}, true});
    done->replay = std::move(times);
    return done;
  }

  bool update(const command&) override { return true; }

private:
  const std::deque<command>& commands_;
  const bool timed_;
};

} // namespace

std::unique_ptr<executable> emulate(const std::deque<command>& commands, bool timed) {
  return std::make_unique<emulation>(commands, timed);
}

} // namespace falx::adapter
