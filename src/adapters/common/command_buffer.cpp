#include "adapters/common/command_buffer.hpp"

#include "adapters/common/backend.hpp"

#include <algorithm>

namespace falx::adapter {

void command_buffer::require_finalized(bool expected) const {
  if (finalized_ != expected)
    throw failure(UR_RESULT_ERROR_INVALID_OPERATION, "the command buffer has ",
                  finalized_ ? "already" : "not", " been finalized");
}

command& command_buffer::append(std::span<const std::uint32_t> after, const setter& set) {
  const std::lock_guard lock(mutex_);
  require_finalized(false);
  const std::uint32_t index = commands_.size();
  std::vector<std::uint32_t> predecessors;
  if (!description.isInOrder)
    predecessors.assign(after.begin(), after.end());
  else if (index != 0)
    predecessors.push_back(index - 1);
  std::sort(predecessors.begin(), predecessors.end());
  predecessors.erase(std::unique(predecessors.begin(), predecessors.end()), predecessors.end());
  if (!predecessors.empty() && predecessors.back() >= index)
    throw failure(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
                  "the command buffer has no sync point ", predecessors.back());

  command& added = commands_.emplace_back(index, std::move(predecessors));
  try {
    set(added);
  } catch (...) {
    commands_.pop_back();
    throw;
  }
  return added;
}

void command_buffer::keep(buffer& memory) {
  const std::lock_guard lock(mutex_);
  if (buffers_.empty() || buffers_.back().get() != &memory) buffers_.emplace_back(&memory);
}

void command_buffer::finalize() {
  const std::lock_guard lock(mutex_);
  require_finalized(false);
  prepared(description.enableProfiling);
  finalized_ = true;
}

executable& command_buffer::prepared(bool timed) {
  std::unique_ptr<executable>& form = executables_[timed];
  if (!form) form = home->make_executable(*target, commands_, timed);
  if (!form) form = emulate(commands_, timed);
  return *form;
}

ref<event> command_buffer::enqueue(queue& on, std::span<const ur_event_handle_t> waits) {
  const std::lock_guard lock(mutex_);
  require_finalized(true);
  if (on.home.get() != home.get() || on.target.get() != target.get())
    throw failure(UR_RESULT_ERROR_INVALID_QUEUE,
                  "the command buffer was made for another context or device");
  std::vector<ur_event_handle_t> all_waits;
  if (last_submission_ && (last_submission_->source.get() != &on ||
                           (on.flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)) {
    all_waits.assign(waits.begin(), waits.end());
    all_waits.push_back(last_submission_.get());
    waits = all_waits;
  }
  const bool timed = description.enableProfiling || on.profiles();
  const std::uint64_t submitted = timed ? target->time() : 0;
  last_submission_ =
      prepared(timed).enqueue(on, {UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP, waits, true});
  if (timed) last_submission_->replay->submitted = submitted;
  return last_submission_;
}

void command_buffer::update(std::uint32_t index, const setter& set) {
  const std::lock_guard lock(mutex_);
  require_finalized(true);
  if (!description.isUpdatable)
    throw failure(UR_RESULT_ERROR_INVALID_OPERATION, "the command buffer is not updatable");
  if (index >= commands_.size())
    throw failure(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
                  "the command buffer has no command ", index);
  wait_for_submissions();
  set(commands_[index]);
  // Moved out first, so that no executable stays behind with the old command if one throws.
  auto stale = std::move(executables_);
  for (std::size_t form = 0; form < stale.size(); ++form)
    if (stale[form] && stale[form]->update(commands_[index]))
      executables_[form] = std::move(stale[form]);
}

void command_buffer::wait_for_submissions() {
  if (const ref<event> last = std::move(last_submission_)) last->wait();
}

void command_buffer::destroy() noexcept {
  log_if_it_fails([&] { wait_for_submissions(); });
  delete this;
}

} // namespace falx::adapter
