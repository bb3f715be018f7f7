// A record's header is its stride. A stride of 0 is followed by the address of the next segment.
#include "adapters/cpu/commands/record_ring.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace falx::cpu {
namespace {

template <class T> T load(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <class T> void store(std::byte* to, T value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof(T));
}

} // namespace

record_ring::record_ring() {
  start_segment(0, 0);
  read_ = write_;
}

void record_ring::start_segment(std::size_t bytes, std::uint64_t consumed) {
  const std::size_t size = std::max(segment_bytes, stride(bytes) + cache_line);
  if (oldest_is_free(consumed) && segments_.front().size >= size) {
    segments_.splice(segments_.end(), segments_, segments_.begin());
  } else {
    if (oldest_is_free(consumed)) segments_.pop_front();
    segments_.push_back({std::make_unique_for_overwrite<line[]>(size / cache_line), size});
  }
  write_ = segments_.back().start();
  end_ = write_ + segments_.back().size;
}

std::byte* record_ring::append(std::size_t bytes, std::uint64_t number, std::uint64_t consumed) {
  if (!fits(bytes)) {
    std::byte* const link = write_;
    segment& full = segments_.back();
    start_segment(bytes, consumed);
    full.successor = number;
    store<std::size_t>(link, 0);
    store(link + header_bytes, write_);
  }
  store(write_, stride(bytes));
  return std::exchange(write_, write_ + stride(bytes)) + header_bytes;
}

void record_ring::shrink() { segments_.erase(segments_.begin(), std::prev(segments_.end())); }

std::byte* record_ring::front() {
  if (load<std::size_t>(read_) == 0) read_ = load<std::byte*>(read_ + header_bytes);
  return read_ + header_bytes;
}

void record_ring::pop() { read_ += load<std::size_t>(read_); }

} // namespace falx::cpu
