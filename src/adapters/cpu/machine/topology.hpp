// The part of the machine that this process may use, cut into one compute unit for each thread.
#pragma once

#include "adapters/cpu/machine/cgroup.hpp"
#include "support/local_rank.hpp"

#include <array>
#include <vector>

namespace falx::cpu {

/// What several compute units may share, widest first.
enum class domain { numa_node, l4_cache, l3_cache, l2_cache, l1_cache };
inline constexpr std::size_t domain_count = 5;

struct compute_unit {
  /// The system's numbers of its CPUs, ascending. More than one where threads are fewer than CPUs.
  std::vector<unsigned> cpus;
  /// Units that share a domain have the same number for it. 0 where the machine has no such level.
  std::array<unsigned, domain_count> domains{};

  unsigned in(domain level) const { return domains[static_cast<std::size_t>(level)]; }
  bool operator==(const compute_unit&) const = default;
};

struct topology {
  /// Neighbours in the machine are neighbours here.
  std::vector<compute_unit> units;
  std::string model;
  std::string vendor;
  std::uint64_t memory_bytes = 0;
  /// Of the last level of cache.
  std::uint64_t cache_bytes = 0;
};

/// There is a unit for each CPU of the affinity mask, as far as the quota allows, unless `threads`
/// gives the number. `synthetic` describes, in hwloc's notation, a machine to use instead of this.
/// With a `rank`, the mask and the quota are shared with the other ranks of the node.
topology discover_topology(std::optional<std::uint64_t> threads, const cgroup_limits& limits,
                           const char* synthetic = nullptr,
                           const std::optional<local_rank>& rank = {});

/// The highest clock rate that the system reports, or 0.
std::uint32_t clock_megahertz();

} // namespace falx::cpu
