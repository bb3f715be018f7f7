#include "adapters/cpu/context.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/cpu/device.hpp"
#include "adapters/cpu/executable.hpp"
#include "adapters/cpu/memory.hpp"
#include "adapters/cpu/program.hpp"
#include "adapters/cpu/queue.hpp"

#include <algorithm>

namespace falx::cpu {
namespace {

using adapter::allocation;

constexpr std::size_t retired_bytes_limit = 1 << 30;

bool is_large(const allocation& block) { return block.size >= huge_page_bytes; }

std::size_t real_size(const allocation& block) {
  return is_large(block) ? adapter::block_cache::size_class(block.size) : block.size;
}

bool all_reached(const std::vector<milestone>& users) {
  return std::ranges::all_of(users, &milestone::reached);
}

} // namespace

context::context(std::span<adapter::device* const> members, std::uint64_t memory_bytes)
    : adapter::context(members), memory_bytes_(memory_bytes) {}

context::~context() {
  reclaim(0);
  empty_cache();
}

adapter::ref<adapter::queue> context::make_queue(adapter::device& target, ur_queue_flags_t flags) {
  return adapter::make<queue>(*this, static_cast<device&>(target), flags);
}

adapter::ref<adapter::program>
context::make_program(std::span<adapter::device* const> targets,
                      std::span<const std::span<const std::uint8_t>> binaries) {
  return adapter::make<program>(*this, targets, binaries);
}

std::unique_ptr<adapter::executable>
context::make_executable(adapter::device&, const std::deque<adapter::command>& commands,
                         bool timed) {
  return std::make_unique<executable>(commands, timed);
}

std::vector<milestone> context::pending_work() {
  std::vector<milestone> ends;
  busy.visit([&](adapter::queue& each) {
    const milestone end = static_cast<queue&>(each).end();
    if (end.reached()) return true;
    ends.push_back(end);
    return false;
  });
  return ends;
}

void context::retire(std::unique_ptr<loaded_code> code) noexcept {
  // If this fails the code stays loaded, since it may be running.
  adapter::log_if_it_fails([&, kept = code.release()] {
    std::vector<milestone> users = pending_work();
    {
      const std::lock_guard lock(mutex_);
      retired_code_.emplace_back(nullptr, std::move(users)).code.reset(kept);
    }
    unload_retired_code();
  });
}

void context::unload_retired_code() {
  // It dies after the lock, since unloading takes the dynamic loader's.
  std::list<retired_code> finished;
  const std::lock_guard lock(mutex_);
  while (!retired_code_.empty() && all_reached(retired_code_.front().users))
    finished.splice(finished.end(), retired_code_, retired_code_.begin());
  has_retired_code_ = !retired_code_.empty();
}

void* context::allocate_block(const allocation& request) {
  if (request.size > memory_bytes_) return nullptr;
  reclaim(retired_bytes_limit);
  if (void* kept = is_large(request) ? cache_.take(request) : nullptr) return kept;
  if (void* fresh = allocate_memory(real_size(request), request.alignment)) return fresh;
  reclaim(0);
  empty_cache();
  return allocate_memory(real_size(request), request.alignment);
}

void context::free_block(const allocation& block) noexcept {
  adapter::log_if_it_fails([&] {
    std::vector<milestone> users = pending_work();
    {
      const std::lock_guard lock(mutex_);
      retired_.push_back({block, std::move(users)});
      retired_bytes_ += block.size;
    }
    reclaim(SIZE_MAX);
  });
}

void context::reclaim(std::size_t allowed_bytes) {
  for (std::unique_lock lock(mutex_); !retired_.empty(); lock.lock()) {
    if (retired_bytes_ <= allowed_bytes && !all_reached(retired_.front().users)) return;
    const retired_block oldest = std::move(retired_.front());
    retired_.pop_front();
    retired_bytes_ -= oldest.block.size;
    lock.unlock();
    for (const milestone& user : oldest.users) user.line->wait(user.ticket);
    give_back(oldest.block);
  }
}

void context::give_back(const allocation& block) {
  if (!is_large(block) || !cache_.keep(block)) free_memory(block.address, real_size(block));
}

void context::empty_cache() {
  for (const allocation& block : cache_.drain()) free_memory(block.address, real_size(block));
}

} // namespace falx::cpu
