#include "adapters/cpu/executable.hpp"

#include "adapters/cpu/program.hpp"
#include "adapters/cpu/queue.hpp"

namespace falx::cpu {
namespace {

std::vector<std::span<const std::uint32_t>> edges_of(const std::deque<adapter::command>& commands) {
  std::vector<std::span<const std::uint32_t>> edges;
  edges.reserve(commands.size());
  for (const adapter::command& each : commands) edges.emplace_back(each.after);
  return edges;
}

struct to_task {
  task operator()(const adapter::launch_operation& launch) const { return prepare_launch(launch); }
  task operator()(const adapter::hint_operation&) const { return {}; }
  task operator()(const auto& same) const { return same; }
};

class written_times final : public adapter::replay_times {
public:
  explicit written_times(std::shared_ptr<timing> source) : source_(std::move(source)) {}

private:
  std::vector<ur_falx_interval_t> read() override { return std::move(source_->parts); }

  std::shared_ptr<timing> source_;
};

} // namespace

executable::executable(const std::deque<adapter::command>& commands, bool timed)
    : plan_(edges_of(commands)), command_count_(commands.size()), timed_(timed) {
  for (const adapter::command& each : commands) update(each);
}

adapter::ref<adapter::event> executable::enqueue(adapter::queue& on,
                                                 const adapter::submission& order) {
  queue& target = static_cast<queue&>(on);
  if (!timed_) return target.submit(replay_task{&plan_, nullptr}, order);
  const auto times = std::make_shared<timing>();
  times->parts.resize(command_count_);
  auto replay = std::make_unique<written_times>(times);
  adapter::ref<adapter::event> done =
      target.submit(replay_task{&plan_, times->parts.data()}, order, times);
  done->replay = std::move(replay);
  return done;
}

bool executable::update(const adapter::command& changed) {
  plan_.set(changed.index, std::visit(to_task{}, changed.operation()));
  return true;
}

} // namespace falx::cpu
