#include "runtime/buffers/host_access.hpp"

#include "support/race_detector.hpp"

#include <thread>

namespace falx::runtime {
namespace {

class access_end final : public task {
public:
  const std::thread::id holder = std::this_thread::get_id();

private:
  void ready(fence_list) noexcept override { resolve(); }
};

bool held_by_this_thread(const fence& earlier) {
  const auto* access = dynamic_cast<const access_end*>(earlier.source());
  return access && access->holder == std::this_thread::get_id();
}

} // namespace

host_access::host_access(storage& memory, const buffer_access& access) : end_(new access_end) {
  fence_list earlier;
  {
    const std::lock_guard lock(memory.mutex());
    memory.add_conflicts(access, earlier);
    memory.add_transfers(access, nullptr, earlier);
    memory.record(access, nullptr, end_);
  }
  try {
    for (const fence& each : earlier) {
      if (held_by_this_thread(each))
        enclosing_.push_back(each);
      else
        each.wait();
    }
  } catch (...) {
    end_->start(earlier);
    throw;
  }
  race_detector::observe();
}

host_access::~host_access() { end_->start(enclosing_); }

} // namespace falx::runtime
