#include "runtime/window/replay.hpp"

#include "runtime/commands/enqueue.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {

void launch_record::assign(const kernel_action& launch, stream::turn& turn) {
  code = launch.prepared.code->kernel.get();
  block = complete_block(launch.prepared.block, launch.prepared.scratch_bytes, turn);
  closure.assign(launch.closure.begin(), launch.closure.end());
}

bool launch_record::operator==(const launch_record& other) const {
  static_assert(std::has_unique_object_representations_v<abi::launch_block>);
  return code == other.code && std::memcmp(&block, &other.block, sizeof block) == 0 &&
         closure == other.closure;
}

replay::replay(context_impl& context, device_impl& device, std::span<const launch_record> launches,
               joining way)
    : context_(&context), device_(&device), way_(way), launches_(launches.begin(), launches.end()) {
  const ur_exp_command_buffer_desc_t request{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, nullptr,
                                             true, way != joining::overlapped, false};
  FALX_UR(device, urCommandBufferCreateExp, context.handle(), device.handle(), &request,
          handle_.out());
  for (std::size_t index = 0; index < launches_.size(); ++index) {
    const ur_falx_command_t command = command_for(index);
    FALX_UR(device, urFalxCommandBufferAppend, handle_.get(), &command, 0, nullptr, nullptr);
  }
  FALX_UR(device, urCommandBufferFinalizeExp, handle_.get());
}

ur_falx_command_t replay::command_for(std::size_t index) {
  const launch_record& launch = launches_[index];
  block_ = launch.block;
  if (way_ == joining::tiled && index + 1 < launches_.size()) block_.flags |= abi::joins_the_next;
  return {.kind = UR_FALX_COMMAND_KIND_KERNEL,
          .hKernel = launch.code,
          .pLaunchBlock = &block_,
          .pData = launch.closure.data(),
          .dataSize = launch.closure.size()};
}

std::size_t replay::differences(std::span<const launch_record> launches) const {
  std::size_t count = 0;
  for (std::size_t index = 0; index < launches.size(); ++index)
    count += launches[index] != launches_[index];
  return count;
}

bool replay::is_idle() {
  if (!last_run_) return true;
  ur_event_status_t status{};
  FALX_UR(*device_, urEventGetInfo, last_run_.get(), UR_EVENT_INFO_COMMAND_EXECUTION_STATUS,
          sizeof status, &status, nullptr);
  if (status == UR_EVENT_STATUS_COMPLETE) last_run_ = {};
  return !last_run_;
}

void replay::run(std::span<const launch_record> launches, stream::turn& turn) {
  for (std::size_t index = 0; index < launches.size(); ++index) {
    if (launches[index] == launches_[index]) continue;
    launches_[index] = launches[index];
    const ur_falx_command_t command = command_for(index);
    // Should it fail, the next run tries again.
    launches_[index].code = nullptr;
    FALX_UR(*device_, urFalxCommandBufferUpdate, handle_.get(), index, &command);
    launches_[index].code = command.hKernel;
  }
  FALX_UR(*device_, urEnqueueCommandBufferExp, turn.target().handle(), handle_.get(), 0, nullptr,
          last_run_.out());
}

replay* replay_pool::best_for(std::span<const launch_record> launches) const {
  std::array<std::pair<std::size_t, std::size_t>, most_copies> ranks;
  for (std::size_t index = 0; index < copies_.size(); ++index) {
    ranks[index] = {copies_[index]->differences(launches), index};
    if (ranks[index].first == 0) return copies_[index].get();
  }
  const auto ranked = std::span(ranks).first(copies_.size());
  std::ranges::sort(ranked);
  for (const auto& [differences, index] : ranked)
    if (copies_[index]->is_idle()) return copies_[index].get();
  return nullptr;
}

replay& replay_pool::add(ref<replay> fresh, stream::turn& turn) {
  if (copies_.size() == most_copies) {
    turn.keep(copies_.front().get());
    copies_.erase(copies_.begin());
  }
  return *copies_.emplace_back(std::move(fresh));
}

void replay_pool::clear(stream::turn& turn) {
  for (const ref<replay>& each : copies_) turn.keep(each.get());
  copies_.clear();
}

} // namespace falx::runtime
