#include "adapters/cpu/partition.hpp"

#include "adapters/common/failure.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace falx::cpu {
namespace {

using adapter::failure;
using parts = std::vector<std::vector<compute_unit>>;

// Bit n of the API's flags is domain n.
static_assert(UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA == 1 << static_cast<int>(domain::numa_node));
static_assert(UR_DEVICE_AFFINITY_DOMAIN_FLAG_L1_CACHE == 1 << static_cast<int>(domain::l1_cache));

parts by_domain(std::span<const compute_unit> units, std::size_t level) {
  std::map<unsigned, std::vector<compute_unit>> sharing;
  for (const compute_unit& unit : units) sharing[unit.domains[level]].push_back(unit);
  parts result;
  for (auto& [number, members] : sharing) result.push_back(std::move(members));
  return result;
}

parts by_affinity(std::span<const compute_unit> units, ur_device_affinity_domain_flags_t& flag) {
  const ur_device_affinity_domain_flags_t possible = dividing_domains(units);
  if (flag == UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE) flag = possible & -possible;
  if (!std::has_single_bit(flag) || (flag & possible) == 0)
    throw failure(UR_RESULT_ERROR_DEVICE_PARTITION_FAILED,
                  "that affinity domain does not divide the device");
  return by_domain(units, std::countr_zero(flag));
}

void take(std::span<const compute_unit>& units, std::size_t count, parts& result) {
  if (count == 0 || count > units.size())
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT, "cannot make a sub-device of ",
                  count, " compute units out of ", units.size());
  result.emplace_back(units.begin(), units.begin() + count);
  units = units.subspan(count);
}

} // namespace

ur_device_affinity_domain_flags_t dividing_domains(std::span<const compute_unit> units) {
  ur_device_affinity_domain_flags_t flags = 0;
  for (std::size_t level = 0; level < domain_count; ++level)
    for (const compute_unit& unit : units)
      if (unit.domains[level] != units.front().domains[level]) flags |= 1U << level;
  return flags != 0 ? flags | UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE : 0;
}

parts divide(std::span<const compute_unit> units, std::span<ur_device_partition_property_t> how) {
  const auto all_are = [&](ur_device_partition_t type) {
    return std::all_of(how.begin(), how.end(), [&](const auto& step) { return step.type == type; });
  };
  parts result;
  if (how.size() == 1 && all_are(UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)) {
    result = by_affinity(units, how.front().value.affinity_domain);
  } else if (how.size() == 1 && all_are(UR_DEVICE_PARTITION_EQUALLY)) {
    const std::size_t each = how.front().value.equally;
    do take(units, each, result);
    while (units.size() >= each);
  } else if (!how.empty() && all_are(UR_DEVICE_PARTITION_BY_COUNTS)) {
    for (const ur_device_partition_property_t& step : how) take(units, step.value.count, result);
  } else {
    throw failure(UR_RESULT_ERROR_INVALID_VALUE,
                  "a CPU is partitioned equally, by counts or by one affinity domain");
  }
  return result;
}

} // namespace falx::cpu
