// The USM allocations of all contexts, and those that were freed lately.
#pragma once

#include "abi/checks.hpp"

#include <optional>

namespace falx::runtime::check {

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

inline bool holds(const abi::extent& object, std::uint64_t address, std::uint64_t bytes = 1) {
  return bytes <= object.bytes && address - object.start <= object.bytes - bytes;
}

struct usm_block {
  abi::extent extent{};
  bool is_freed = false;
};

/// The block that `address` lies in, or is the end of. Any thread may call it.
std::optional<usm_block> find_usm(std::uint64_t address);

} // namespace falx::runtime::check
