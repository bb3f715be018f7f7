#pragma once

#include "runtime/platform/device_impl.hpp"
#include "support/address_map.hpp"

#include <sycl/usm.hpp>

namespace falx::runtime {

struct allocation {
  sycl::usm::alloc kind;
  ref<device_impl> device; ///< Null for host memory.
};

/// The live USM allocations of one context.
using allocation_table = address_map<allocation>;

/// A pointer that a kernel captures may lie this many bytes outside the allocation that it reaches.
inline constexpr std::size_t pointer_reach = 4096;

} // namespace falx::runtime
