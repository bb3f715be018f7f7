#include "adapters/cpu/context.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/cpu/device.hpp"
#include "adapters/cpu/executable.hpp"
#include "adapters/cpu/memory.hpp"
#include "adapters/cpu/program.hpp"
#include "adapters/cpu/queue.hpp"

#include <algorithm>
#include <functional>

namespace falx::cpu {
namespace {

using adapter::allocation;

constexpr std::size_t retired_bytes_limit = 1 << 30;

bool is_large(const allocation& block) { return block.size >= huge_page_bytes; }

std::size_t real_size(const allocation& block) {
  return is_large(block) ? adapter::block_cache::size_class(block.size) : block.size;
}

} // namespace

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

void context::add_stream(stream& line) {
  const std::lock_guard lock(mutex_);
  streams_.push_back(&line);
}

void context::remove_stream(stream& line) {
  const std::lock_guard lock(mutex_);
  std::erase(streams_, &line);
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
    {
      const std::lock_guard lock(mutex_);
      std::vector<milestone> users;
      for (stream* line : streams_)
        if (const milestone end = line->end(); !end.reached()) users.push_back(end);
      retired_.push_back({block, std::move(users)});
      retired_bytes_ += block.size;
    }
    reclaim(SIZE_MAX);
  });
}

void context::reclaim(std::size_t allowed_bytes) {
  for (std::unique_lock lock(mutex_); !retired_.empty(); lock.lock()) {
    const auto& users = retired_.front().users;
    if (retired_bytes_ <= allowed_bytes &&
        !std::all_of(users.begin(), users.end(), std::mem_fn(&milestone::reached)))
      return;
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
