// Dividing compute units among sub-devices.
#pragma once

#include "adapters/cpu/machine/topology.hpp"

#include <ur_api.h>

#include <span>

namespace falx::cpu {

/// The affinity domains that cut the units into more than one part.
ur_device_affinity_domain_flags_t dividing_domains(std::span<const compute_unit> units);

/// Throws if the units cannot be divided so. NEXT_PARTITIONABLE in `how` is replaced by the domain
/// that it stood for.
std::vector<std::vector<compute_unit>> divide(std::span<const compute_unit> units,
                                              std::span<ur_device_partition_property_t> how);

} // namespace falx::cpu
