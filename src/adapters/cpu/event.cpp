#include "adapters/cpu/event.hpp"

#include "adapters/cpu/queue.hpp"

namespace falx::cpu {
namespace {

/// A thread that finds the stack in use goes to the heap rather than wait.
class spare_storage {
public:
  void* take() {
    if (in_use_.exchange(true, std::memory_order_acquire)) return nullptr;
    void* const storage = count_ != 0 ? blocks_[--count_] : nullptr;
    in_use_.store(false, std::memory_order_release);
    return storage;
  }

  bool keep(void* storage) {
    if (in_use_.exchange(true, std::memory_order_acquire)) return false;
    const bool has_room = count_ < blocks_.size();
    if (has_room) blocks_[count_++] = storage;
    in_use_.store(false, std::memory_order_release);
    return has_room;
  }

private:
  std::atomic<bool> in_use_{false};
  std::size_t count_ = 0;
  std::array<void*, 16384> blocks_{};
};

constinit spare_storage spare;

} // namespace

void* event::operator new(std::size_t size) {
  void* const storage = spare.take();
  return storage ? storage : ::operator new(size);
}

void event::operator delete(void* storage) {
  if (!spare.keep(storage)) ::operator delete(storage);
}

ur_event_status_t event::status() {
  return end.line->poll(end.ticket) ? UR_EVENT_STATUS_COMPLETE : UR_EVENT_STATUS_SUBMITTED;
}

void event::wait() { static_cast<queue&>(*source).wait(end); }

std::uint64_t event::time(ur_profiling_info_t moment) {
  if (moment == UR_PROFILING_INFO_COMMAND_QUEUED || moment == UR_PROFILING_INFO_COMMAND_SUBMIT)
    return times->submitted;
  wait();
  return moment == UR_PROFILING_INFO_COMMAND_START ? times->started : times->ended;
}

} // namespace falx::cpu
