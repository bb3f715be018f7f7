// A compiled kernel as the payload of an entry: the size of its traits, its traits, its entry's
// name, a zero and its code. Traits grow at their end; those that an entry lacks keep their
// defaults.
#pragma once

#include "cache/record.hpp"
#include "jit/request.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace falx::runtime {

/// The kernels that release 0.1.0 ships state no size, and have so many bytes of traits.
inline constexpr std::uint32_t first_traits_bytes = 48;

inline std::vector<std::byte> pack(const jit::compiled_kernel& kernel) {
  const std::uint32_t traits_bytes = sizeof kernel.traits;
  std::vector<std::byte> entry;
  for (const std::span<const std::byte> part :
       {std::span<const std::byte>(std::as_bytes(std::span(&traits_bytes, 1))),
        std::as_bytes(std::span(&kernel.traits, 1)),
        std::as_bytes(std::span(kernel.entry_name.c_str(), kernel.entry_name.size() + 1)),
        std::span(kernel.code)})
    entry.insert(entry.end(), part.begin(), part.end());
  return entry;
}

/// Nothing for an entry that is cut short, or that uses traits of a later release.
inline std::optional<jit::compiled_kernel>
unpack(const std::optional<std::vector<std::byte>>& entry, bool states_size = true) {
  std::uint32_t traits_bytes = first_traits_bytes;
  if (!entry || entry->size() < sizeof traits_bytes) return std::nullopt;
  std::span<const std::byte> rest = *entry;
  if (states_size) {
    std::memcpy(&traits_bytes, rest.data(), sizeof traits_bytes);
    rest = rest.subspan(sizeof traits_bytes);
  }
  if (rest.size() < traits_bytes) return std::nullopt;

  jit::compiled_kernel kernel;
  const auto name = rest.begin() + traits_bytes;
  const std::uint32_t known = std::min<std::size_t>(traits_bytes, sizeof kernel.traits);
  std::memcpy(&kernel.traits, rest.data(), known);
  const auto name_end = std::find(name, rest.end(), std::byte{0});
  if (name_end == rest.end() ||
      std::count(rest.begin() + known, name, std::byte{0}) != traits_bytes - known)
    return std::nullopt;
  kernel.entry_name = reinterpret_cast<const char*>(&*name);
  kernel.code.assign(name_end + 1, rest.end());
  return kernel;
}

inline void write_with_plans(cache::record_writer& write, const jit::compiled_kernel& kernel) {
  write(kernel.plan, kernel.other_plans, pack(kernel));
}

inline std::optional<jit::compiled_kernel> read_with_plans(cache::record_reader& read) {
  jit::plan plan;
  std::vector<jit::plan> other_plans;
  std::optional<std::vector<std::byte>> packed{std::in_place};
  auto kernel = read(plan, other_plans, *packed) ? unpack(packed) : std::nullopt;
  if (!kernel) return std::nullopt;
  kernel->plan = plan;
  kernel->other_plans = std::move(other_plans);
  return kernel;
}

} // namespace falx::runtime
