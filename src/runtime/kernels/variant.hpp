#pragma once

#include "abi/reports.hpp"
#include "runtime/kernels/signature.hpp"

namespace falx::runtime {

/// Code that a device has loaded, for the launches that have its signature and its fixed fields.
struct variant {
  runtime::signature signature;
  std::vector<abi::constant_fact> fixed_fields;

  ur::program program;
  ur::kernel kernel;
  abi::kernel_traits traits;
  /// With the registers that the code takes.
  std::size_t max_group_size = 0;
  /// For a range kernel that runs as a grid.
  std::size_t best_group_size = 0;
  /// How many groups a looped kernel gets at most.
  std::size_t resident_groups = 0;
  abi::report_buffer* report = nullptr;

  // What the policy has seen of its launches.
  /// Fields whose values the code would gain from, as they were at its first launch.
  std::vector<abi::constant_fact> watched_fields;
  /// A bit for each of those that has had no other value since.
  std::atomic<std::uint64_t> steady = 0;
  /// The work-items launched since `steady` last changed.
  std::atomic<std::uint64_t> steady_items = 0;
  std::atomic<bool> awaits_successor = false;

  variant* older = nullptr;
};

} // namespace falx::runtime
