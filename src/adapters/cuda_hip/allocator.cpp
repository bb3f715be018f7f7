#include "adapters/cuda_hip/allocator.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/cuda_hip/queue.hpp"
#include "support/settings.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {
namespace {

using driver::memory_kind;

/// Other libraries in the process cannot have what is kept here.
constexpr std::size_t max_spare_bytes = std::size_t{2} << 30;
constexpr std::size_t max_parked_blocks = 256;

bool over_aligned(const allocation& block) {
  return block.alignment > driver::allocation_alignment;
}

/// Managed memory takes room only once it is touched, so the free memory does not tell all.
bool has_room_for_managed(device& owner, std::size_t size) {
  return size <= driver::free_memory() && owner.allocated_bytes + size <= owner.facts.memory_bytes;
}

} // namespace

allocator::allocator(device& first_device, memory_kind shared_kind, busy_queues& users)
    : first_device_(first_device), shared_kind_(shared_kind),
      oversubscribes_(settings::flag("FALX_OVERSUBSCRIBE").value_or(false)), users_(users),
      spare_limit_(std::min(first_device.facts.memory_bytes / 16, max_spare_bytes)),
      spare_(spare_limit_) {}

allocator::~allocator() { release_spare_blocks(); }

void* allocator::allocate(const allocation& request) {
  const auto scope = device_of(request).enter();
  const std::scoped_lock lock(mutex_);
  if (is_reusable(request)) {
    if (void* reused = spare_.take(request)) return reused;
    collect_parked();
    if (void* reused = spare_.take(request)) return reused;
  }
  if (void* fresh = take_from_driver(request)) return fresh;
  release_spare_blocks();
  return take_from_driver(request);
}

void allocator::free(const allocation& block) noexcept {
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    if (is_reusable(block)) {
      // Not under the lock, since a queue that goes meanwhile frees memory of its own.
      std::vector<marker> last_uses = mark_unfinished_work();
      lock.lock();
      const auto has_room = [&] {
        return parked_.size() < max_parked_blocks && parked_bytes_ + block.size <= spare_limit_;
      };
      if (!has_room()) collect_parked();
      if (has_room()) return park(block, std::move(last_uses));
    }
  } catch (const failure& lost) {
    log_line(UR_LOGGER_LEVEL_WARN, lost.what());
  }
  if (!lock) lock.lock();
  give_to_driver(block);
}

memory_kind allocator::kind_of(const allocation& block) const {
  if (block.type == UR_USM_TYPE_SHARED) return shared_kind_;
  return block.type == UR_USM_TYPE_DEVICE ? memory_kind::device : memory_kind::pinned;
}

device& allocator::device_of(const allocation& block) const {
  return block.owner ? as_gpu(*block.owner) : first_device_;
}

// Managed memory would carry its advice and its place over to the next user.
bool allocator::is_reusable(const allocation& block) const {
  return kind_of(block) != memory_kind::managed && !over_aligned(block) &&
         block.size <= spare_limit_ / 4;
}

std::size_t allocator::driver_bytes(const allocation& block) const {
  if (is_reusable(block)) return block_cache::size_class(block.size);
  return block.size + (over_aligned(block) ? block.alignment : 0);
}

void* allocator::take_from_driver(const allocation& request) {
  device& owner = device_of(request);
  const memory_kind kind = kind_of(request);
  const std::size_t size = driver_bytes(request);
  if (size < request.size) return nullptr;
  if (kind == memory_kind::managed && !oversubscribes_ && !has_room_for_managed(owner, size))
    return nullptr;
  void* const start = driver::allocate(kind, size);
  if (!start) return nullptr;
  if (kind != memory_kind::pinned) owner.allocated_bytes += size;
  if (!over_aligned(request)) return start;

  void* aligned = start;
  std::size_t space = size;
  std::align(request.alignment, request.size, aligned, space);
  unaligned_.emplace(aligned, start);
  return aligned;
}

void allocator::give_to_driver(const allocation& block) noexcept {
  device& owner = device_of(block);
  const auto scope = owner.enter();
  const memory_kind kind = kind_of(block);
  const auto origin = unaligned_.extract(block.address);
  driver::free(kind, origin ? origin.mapped() : block.address);
  if (kind != memory_kind::pinned) owner.allocated_bytes -= driver_bytes(block);
}

std::vector<marker> allocator::mark_unfinished_work() {
  std::vector<marker> ends;
  users_.visit([&](adapter::queue& each) { return !static_cast<queue&>(each).mark_ends(ends); });
  return ends;
}

void allocator::park(const allocation& block, std::vector<marker> last_uses) {
  if (last_uses.empty()) {
    if (!spare_.keep(block)) give_to_driver(block);
    return;
  }
  parked_.push_back({block, std::move(last_uses)});
  parked_bytes_ += block.size;
}

void allocator::collect_parked() {
  const auto scope = first_device_.enter();
  const auto finished = [](const marker& use) { return driver::finished(use.get()); };
  // Those freed later wait for the same work, and more.
  while (!parked_.empty() && std::ranges::all_of(parked_.front().last_uses, finished)) {
    const allocation block = parked_.front().block;
    parked_.pop_front();
    parked_bytes_ -= block.size;
    if (!spare_.keep(block)) give_to_driver(block);
  }
}

void allocator::release_spare_blocks() noexcept {
  for (const parked_block& parked : parked_) give_to_driver(parked.block);
  parked_.clear();
  parked_bytes_ = 0;
  for (const allocation& block : spare_.drain()) give_to_driver(block);
}

scoped_block::scoped_block(allocator& source, allocation request)
    : source_(source), block_(request) {
  block_.address = source.allocate(request);
  if (!block_.address)
    throw failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, "there is no room for ", request.size,
                  " bytes");
}

} // namespace falx::adapter::cuda_hip
