// Blocks of host memory, which serve for every kind of USM.
#pragma once

#include <cstddef>

namespace falx::cpu {

inline constexpr std::size_t page_bytes = 4096;
/// From this size on a block has its own mapping, in huge pages where the system grants them.
inline constexpr std::size_t huge_page_bytes = 2 << 20;

/// Aligned to at least 128 bytes. Null if there is no room. No page is touched, so each ends up on
/// the NUMA node of the thread that first uses it.
void* allocate_memory(std::size_t size, std::size_t alignment);
void free_memory(void* address, std::size_t size);

} // namespace falx::cpu
