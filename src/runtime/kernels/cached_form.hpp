// A compiled kernel as the payload of an entry: its traits, its entry's name, a zero and its code.
#pragma once

#include "jit/request.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace falx::runtime {

inline std::vector<std::byte> pack(const jit::compiled_kernel& kernel) {
  std::vector<std::byte> entry;
  for (const std::span<const std::byte> part :
       {std::as_bytes(std::span(&kernel.traits, 1)),
        std::as_bytes(std::span(kernel.entry_name.c_str(), kernel.entry_name.size() + 1)),
        std::span(kernel.code)})
    entry.insert(entry.end(), part.begin(), part.end());
  return entry;
}

inline std::optional<jit::compiled_kernel>
unpack(const std::optional<std::vector<std::byte>>& entry) {
  jit::compiled_kernel kernel;
  if (!entry || entry->size() < sizeof kernel.traits) return std::nullopt;
  std::memcpy(&kernel.traits, entry->data(), sizeof kernel.traits);
  const auto name = entry->begin() + sizeof kernel.traits;
  const auto name_end = std::find(name, entry->end(), std::byte{0});
  if (name_end == entry->end()) return std::nullopt;
  kernel.entry_name = reinterpret_cast<const char*>(&*name);
  kernel.code.assign(name_end + 1, entry->end());
  return kernel;
}

} // namespace falx::runtime
