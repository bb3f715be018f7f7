// The memory that a seat keeps for the kernels that it runs. Each part grows to the largest need.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace falx::cpu {

/// Local memory, and what work-items keep across barriers.
class workspace {
public:
  /// Room for `bytes`, of which the byte at `aligned_at` starts a page. It is valid until the next
  /// call. Null if there is no memory left.
  void* reserve(std::size_t bytes, std::size_t aligned_at) noexcept;

private:
  struct freer {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<std::byte, freer> block_;
  std::size_t bytes_ = 0;
};

/// A stack for kernels whose frames are too large for a thread's own.
class side_stack {
public:
  side_stack() = default;
  side_stack(const side_stack&) = delete;
  side_stack& operator=(const side_stack&) = delete;
  ~side_stack();

  /// Calls `work`, on this thread, with room for frames of that size. False if there is no memory
  /// for them.
  template <class Work> bool run(std::size_t frame_bytes, const Work& work) noexcept {
    return run(frame_bytes, [](const void* data) { (*static_cast<const Work*>(data))(); }, &work);
  }

private:
  bool run(std::size_t frame_bytes, void (*work)(const void*), const void* data) noexcept;
  bool grow(std::size_t bytes) noexcept;

  /// It starts with the guard.
  void* mapping_ = nullptr;
  std::size_t bytes_ = 0;
};

} // namespace falx::cpu
