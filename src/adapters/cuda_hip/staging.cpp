#include "adapters/cuda_hip/staging.hpp"

#include "adapters/cuda_hip/transfers.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace falx::adapter::cuda_hip {
namespace {

using driver::memory_kind;

/// The driver itself buffers an upload of up to this size, and does not wait.
constexpr std::size_t driver_buffers_bytes = 64 << 10;
constexpr std::size_t min_chunk_bytes = 256 << 10;
/// Pinning is slow. Past these limits a copy waits for its stream.
constexpr std::size_t max_copy_bytes = 16 << 20;
constexpr std::size_t max_pinned_bytes = 64 << 20;
constexpr std::size_t max_transfers = 256;

std::size_t bytes_of(const copy_operation& box) { return box.width * box.height * box.depth; }

bool overlap(std::span<const std::byte> one, std::span<const std::byte> other) {
  return std::less()(one.data(), other.data() + other.size()) &&
         std::less()(other.data(), one.data() + one.size());
}

void enqueue(stream_handle stream, const copy_operation& box) {
  split_copy(box, [stream](const copy_operation& piece) { driver::copy(stream, piece); });
}

} // namespace

staging::~staging() {
  for (const chunk& unused : chunks_) {
    const auto scope = unused.allocator->enter();
    driver::free(memory_kind::pinned, unused.memory);
  }
}

void staging::copy(device& owner, stream_handle stream, const copy_operation& box, bool may_defer) {
  const memory_kind to = driver::locate(box.to).kind;
  const bool download = to == memory_kind::pageable;
  const bool upload = driver::locate(box.from).kind == memory_kind::pageable;
  if (!download && !upload) return enqueue(stream, box);

  if (upload) settle(source_span(box));
  if (to == memory_kind::device && box.linear() && box.width <= driver_buffers_bytes)
    return enqueue(stream, box);
  if (!driver::finished(stream)) {
    if (upload != download && (upload || may_defer) && stage(owner, stream, box, download)) return;
    driver::wait(stream);
  }
  if (download) settle(destination_span(box));
  if (upload && download) return copy_on_host(box);
  enqueue(stream, box);
}

bool staging::stage(device& owner, stream_handle stream, const copy_operation& box, bool download) {
  const std::size_t bytes = bytes_of(box);
  if (bytes > max_copy_bytes) return false;
  deliver();
  const std::scoped_lock lock(mutex_);
  chunk* const home = transfers_.size() < max_transfers ? find_room(owner, bytes) : nullptr;
  if (!home) return false;

  copy_operation into = box;
  copy_operation out_of = box;
  out_of.from = into.to = home->memory + home->used;
  out_of.from_pitch = into.to_pitch = {box.width, box.width * box.height};
  if (!download) copy_on_host(into);
  enqueue(stream, download ? into : out_of);
  transfers_.push_back({home, stream, count_++, owner.primary()->markers.record(stream),
                        download ? std::optional(out_of) : std::nullopt});
  constexpr std::size_t step = driver::allocation_alignment;
  home->used += (bytes + step - 1) / step * step;
  ++home->users;
  in_flight_.store(transfers_.size(), std::memory_order_release);
  return true;
}

staging::chunk* staging::find_room(device& owner, std::size_t bytes) {
  for (chunk& candidate : chunks_)
    if (candidate.size - candidate.used >= bytes) return &candidate;
  const std::size_t size = std::max(std::bit_ceil(bytes), min_chunk_bytes);
  if (pinned_bytes_ + size > max_pinned_bytes) return nullptr;
  void* const memory = driver::allocate(memory_kind::pinned, size);
  if (!memory) return nullptr;
  pinned_bytes_ += size;
  return &chunks_.emplace_back(chunk{&owner, static_cast<std::byte*>(memory), size});
}

void staging::deliver_finished() {
  const std::scoped_lock lock(mutex_);
  // Newest first: if one has finished, all that it was ordered after are then seen finished too.
  for (transfer& pending : std::views::reverse(transfers_)) {
    try {
      pending.finished = pending.finished || driver::finished(pending.end.get());
    } catch (const failure&) {
      // The device is lost. Its own queues report that; the others go on.
      pending.finished = true;
      pending.last_leg.reset();
    }
  }
  for (const transfer& pending : transfers_) {
    if (!pending.finished) continue;
    if (pending.last_leg) copy_on_host(*pending.last_leg);
    if (--pending.home->users == 0) pending.home->used = 0;
  }
  std::erase_if(transfers_, [](const transfer& pending) { return pending.finished; });
  in_flight_.store(transfers_.size(), std::memory_order_release);
}

template <class Predicate> void staging::settle_if(Predicate matters) {
  if (in_flight_.load(std::memory_order_acquire) == 0) return;
  std::vector<marker> ends;
  {
    const std::scoped_lock lock(mutex_);
    for (const transfer& pending : transfers_)
      if (pending.last_leg && matters(pending)) ends.push_back(pending.end);
  }
  for (const marker& end : ends) driver::wait(end.get());
  if (ends.empty()) return;
  {
    const std::scoped_lock lock(mutex_);
    for (transfer& pending : transfers_)
      pending.finished = pending.finished || std::ranges::count(ends, pending.end) != 0;
  }
  deliver_finished();
}

void staging::settle(std::span<const std::byte> memory) {
  settle_if(
      [memory](const transfer& each) { return overlap(destination_span(*each.last_leg), memory); });
}

void staging::settle_all() {
  settle_if([](const transfer&) { return true; });
}

void staging::settle_on(stream_handle stream, std::uint64_t staged) {
  settle_if([&](const transfer& each) { return each.stream == stream && each.number < staged; });
}

} // namespace falx::adapter::cuda_hip
