// First-in, first-out storage for records of any size, which reuses its memory.
#pragma once

#include "adapters/cpu/pool/waiting.hpp"

#include <list>
#include <memory>

namespace falx::cpu {

/// One thread at a time writes, and one at a time reads. Records are numbered from 1, and the
/// caller tells each side how far the other has got.
class record_ring {
public:
  /// The storage of a record starts this far past a multiple of cache_line.
  static constexpr std::size_t header_bytes = 8;

  record_ring();

  /// Whether append() would have to allocate although the ring is already large.
  bool crowded(std::size_t bytes, std::uint64_t consumed) const {
    return !fits(bytes) && segments_.size() >= many_segments && !oldest_is_free(consumed);
  }
  /// Room for record `number`, given that those up to `consumed` are no longer in use.
  std::byte* append(std::size_t bytes, std::uint64_t number, std::uint64_t consumed);
  /// For an empty ring that no thread is using.
  void shrink();

  /// The oldest record, which must exist.
  std::byte* front();
  void pop();

private:
  static constexpr std::size_t segment_bytes = 32 << 10;
  static constexpr std::size_t many_segments = 128;

  struct alignas(cache_line) line {
    std::byte bytes[cache_line];
  };

  struct segment {
    std::unique_ptr<line[]> lines;
    std::size_t size;
    /// The first record of the next segment. The reader has left this one once that is consumed.
    std::uint64_t successor = 0;

    std::byte* start() const { return lines[0].bytes; }
  };

  static std::size_t stride(std::size_t bytes) {
    return (header_bytes + bytes + cache_line - 1) / cache_line * cache_line;
  }
  /// The last line is kept for the pointer to the next segment.
  bool fits(std::size_t bytes) const {
    return stride(bytes) < static_cast<std::size_t>(end_ - write_);
  }
  bool oldest_is_free(std::uint64_t consumed) const {
    return segments_.size() > 1 && segments_.front().successor <= consumed;
  }
  void start_segment(std::size_t bytes, std::uint64_t consumed);

  std::list<segment> segments_;
  std::byte* write_ = nullptr;
  std::byte* end_ = nullptr;
  alignas(cache_line) std::byte* read_ = nullptr;
};

} // namespace falx::cpu
