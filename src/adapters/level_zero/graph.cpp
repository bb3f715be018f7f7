#include "adapters/level_zero/graph.hpp"

#include "adapters/common/backend.hpp"

namespace falx::adapter::level_zero {
namespace {

constexpr std::size_t most_recordings = 4;

} // namespace

graph::graph(context& owner, device& target, const std::deque<command>& commands)
    : context_(owner), device_(target), commands_(commands) {
  const ze_command_queue_desc_t description = queue::description_of(target, 0);
  engine_ = FALX_ZE_MAKE(command_queue, zeCommandQueueCreate, owner.id(), target.id, &description);
  recordings_.push_back(record());
}

graph::~graph() {
  for (recording& each : recordings_) log_if_it_fails([&] { reclaim(each, for_ever); });
}

graph::recording graph::record() {
  const ze_command_list_desc_t list{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr,
                                    device_.engine_group};
  const ze_fence_desc_t fence{ZE_STRUCTURE_TYPE_FENCE_DESC};
  signal_pool& signals = context_.plain_signals(device_);
  recording made{
      .start = signals.take(),
      .end = signals.take(),
      .list = FALX_ZE_MAKE(command_list, zeCommandListCreate, context_.id(), device_.id, &list),
      .fence = FALX_ZE_MAKE(fence, zeFenceCreate, engine_.get(), &fence)};
  list_writer writer(device_, made.held, false);
  writer.list = made.list.get();
  writer.await(made.start->handle.get());
  for (const command& step : commands_) {
    const auto* hint = std::get_if<hint_operation>(&step.operation());
    if (!hint || context_.is_shared(hint->address)) std::visit(writer, step.operation());
  }
  writer.signal(made.end->handle.get());
  FALX_ZE(zeCommandListClose, made.list.get());
  return made;
}

bool graph::reclaim(recording& used, std::uint64_t timeout) {
  if (!used.replayed) return true;
  if (!used.replayed->wait(timeout) ||
      !has_finished(FALX_ZE_TRY(zeFenceHostSynchronize, used.fence.get(), timeout),
                    "zeFenceHostSynchronize"))
    return false;
  used.replayed = nullptr;
  FALX_ZE(zeFenceReset, used.fence.get());
  FALX_ZE(zeEventHostReset, used.start->handle.get());
  FALX_ZE(zeEventHostReset, used.end->handle.get());
  return true;
}

ref<adapter::event> graph::enqueue(adapter::queue& on, const submission& order) {
  if (reclaim(recordings_.front(), recordings_.size() < most_recordings ? at_once : for_ever)) {
    recordings_.push_back(std::move(recordings_.front()));
    recordings_.pop_front();
  } else {
    recordings_.push_back(record());
  }
  recording& chosen = recordings_.back();
  const auto begin = [&] {
    auto* list = chosen.list.get();
    FALX_ZE(zeCommandQueueExecuteCommandLists, engine_.get(), 1, &list, chosen.fence.get());
  };
  ref<adapter::event> done = static_cast<queue&>(on).run({chosen.start, chosen.end, begin},
                                                         {order.type, order.waits, true});
  chosen.replayed = static_cast<event&>(*done).awaited();
  return done;
}

} // namespace falx::adapter::level_zero
