#include "adapters/cpu/memory.hpp"

#include "abi/cpu_kernel.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

namespace falx::cpu {
namespace {

using abi::round_up;

/// In huge pages, arrays that all began on a boundary would compete for the same cache sets, and
/// loads from one would wait for stores to another. So successive blocks start at different
/// offsets.
std::size_t next_offset(std::size_t alignment) {
  static constinit std::atomic<std::size_t> count{0};
  const std::size_t offset = count.fetch_add(1, std::memory_order_relaxed) % 8 * (page_bytes + 512);
  return offset / alignment * alignment;
}

void unmap(std::uintptr_t first, std::uintptr_t last) {
  if (first < last) munmap(reinterpret_cast<void*>(first), last - first);
}

} // namespace

void* allocate_memory(std::size_t size, std::size_t alignment) {
  alignment = std::max<std::size_t>(alignment, abi::max_alignment);
  if (size < huge_page_bytes) return std::aligned_alloc(alignment, round_up(size, alignment));

  const std::size_t offset = next_offset(alignment);
  const std::size_t length = round_up(offset + size, page_bytes);
  const std::size_t slack = std::max(alignment, huge_page_bytes);
  // Rounded up, the largest block is more than the machine has, which Linux refuses to reserve.
  void* const mapping = mmap(nullptr, length + slack, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto mapped = reinterpret_cast<std::uintptr_t>(mapping);
  const std::uintptr_t start = round_up(mapped, slack);
  unmap(mapped, start);
  unmap(start + length, mapped + length + slack);
  madvise(reinterpret_cast<void*>(start), length, MADV_HUGEPAGE);
  return reinterpret_cast<void*>(start + offset);
}

void free_memory(void* address, std::size_t size) {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  if (size < huge_page_bytes)
    std::free(address);
  else
    unmap(first / huge_page_bytes * huge_page_bytes, first + size);
}

} // namespace falx::cpu
