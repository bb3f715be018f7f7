#include "adapters/cpu/machine/topology.hpp"

#include "support/error.hpp"

#include <hwloc.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <memory>

namespace falx::cpu {
namespace {

using hwloc_machine = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

constexpr std::array<hwloc_obj_type_t, domain_count> domain_types{
    HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};

void check(int status) {
  if (status != 0) throw error("hwloc cannot describe this machine");
}

hwloc_machine load_machine(const char* synthetic, bool within_mask = true) {
  hwloc_topology_t handle = nullptr;
  check(hwloc_topology_init(&handle));
  hwloc_machine machine(handle, hwloc_topology_destroy);
  // Without this flag hwloc moves the calling thread to each CPU in turn, which takes milliseconds.
  unsigned long flags = HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                        HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
  if (synthetic)
    check(hwloc_topology_set_synthetic(handle, synthetic));
  else
    flags |= HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
             (within_mask ? HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING : 0);
  check(hwloc_topology_set_flags(handle, flags));
  check(hwloc_topology_load(handle));
  return machine;
}

std::uint64_t cpus_of(hwloc_topology_t machine) {
  return hwloc_bitmap_weight(hwloc_get_root_obj(machine)->cpuset);
}

using cpu_set = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

std::vector<cpu_set> divide(hwloc_topology_t machine, std::size_t count) {
  hwloc_obj_t root = hwloc_get_root_obj(machine);
  std::vector<hwloc_cpuset_t> made(count);
  check(hwloc_distrib(machine, &root, 1, made.data(), count, INT_MAX, 0));
  std::vector<cpu_set> shares;
  shares.reserve(count);
  for (hwloc_cpuset_t share : made) shares.emplace_back(share, hwloc_bitmap_free);
  return shares;
}

/// Gives the number of CPUs that are one rank's. Ranks that are not bound each keep to a part of
/// the machine. Bound ones are taken to be spread evenly, but which share a mask is not known.
std::uint64_t share_among_ranks(hwloc_topology_t machine, std::uint64_t node_cpus,
                                std::uint64_t index, std::uint64_t count) {
  const std::uint64_t cpus = cpus_of(machine);
  if (cpus < node_cpus) return std::clamp<std::uint64_t>(node_cpus / count, 1, cpus);
  check(hwloc_topology_restrict(machine, divide(machine, count)[index].get(), 0));
  return cpus_of(machine);
}

compute_unit describe_unit(hwloc_topology_t machine, hwloc_const_cpuset_t cpus) {
  compute_unit unit;
  for (int cpu = hwloc_bitmap_first(cpus); cpu != -1; cpu = hwloc_bitmap_next(cpus, cpu))
    unit.cpus.push_back(cpu);
  for (std::size_t level = 0; level < domain_count; ++level)
    if (const hwloc_obj* shared =
            hwloc_get_next_obj_covering_cpuset_by_type(machine, cpus, domain_types[level], nullptr))
      unit.domains[level] = shared->logical_index;
  return unit;
}

std::string package_info(hwloc_topology_t machine, const char* name, const char* otherwise) {
  hwloc_obj_t package = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0);
  const char* value =
      hwloc_obj_get_info_by_name(package ? package : hwloc_get_root_obj(machine), name);
  return std::string(trim(value ? value : otherwise));
}

std::uint64_t last_cache_bytes(hwloc_topology_t machine) {
  for (std::size_t level = 1; level < domain_count; ++level)
    if (const hwloc_obj* cache = hwloc_get_obj_by_type(machine, domain_types[level], 0))
      return cache->attr->cache.size;
  return 0;
}

} // namespace

topology discover_topology(std::optional<std::uint64_t> threads, const cgroup_limits& limits,
                           const char* synthetic, const std::optional<local_rank>& rank) {
  const hwloc_machine owner = load_machine(synthetic);
  hwloc_topology_t machine = owner.get();
  hwloc_obj_t root = hwloc_get_root_obj(machine);

  topology found{.model = package_info(machine, "CPUModel", "CPU"),
                 .vendor = package_info(machine, "CPUVendor", "unknown"),
                 .memory_bytes =
                     std::min(root->total_memory, limits.memory_bytes.value_or(UINT64_MAX)),
                 .cache_bytes = last_cache_bytes(machine)};
  std::uint64_t cpus = cpus_of(machine);
  std::uint64_t quota = limits.cpus.value_or(UINT64_MAX);
  if (const std::uint64_t ranks = rank ? rank->count.value_or(1) : 1; ranks > 1) {
    cpus = share_among_ranks(machine, cpus_of(load_machine(synthetic, false).get()), rank->index,
                             ranks);
    quota = std::max<std::uint64_t>(quota / ranks, 1);
  }
  for (const cpu_set& share : divide(machine, threads.value_or(std::min(cpus, quota))))
    found.units.push_back(describe_unit(machine, share.get()));
  return found;
}

std::uint32_t clock_megahertz() {
  if (std::uint32_t kilohertz = 0;
      std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> kilohertz)
    return kilohertz / 1000;
  // Virtual machines have no frequency driver.
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);)
    if (line.starts_with("cpu MHz")) {
      const std::string value = line.substr(line.find(':') + 1);
      return parse_unsigned(value.substr(0, value.find('.'))).value_or(0);
    }
  return 0;
}

} // namespace falx::cpu
