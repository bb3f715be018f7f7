// What one launch touches, and what a later launch must repeat for that to hold of it too.
#pragma once

#include "footprint/dependence.hpp"
#include "footprint/footprint.hpp"
#include "runtime/commands/action.hpp"

namespace falx::runtime {

/// It lasts as long as the process. Null if the effort does not suffice.
const footprint* footprint_of(const linked_kernel& kernel, const device_impl& device,
                              effort allowed);

/// The kernel, the sizes, and the fields that decide addresses or the choice of code. Other fields,
/// such as a time step, are free to change.
class launch_pattern {
public:
  launch_pattern(const kernel_action& model, const footprint& touched);

  bool admits(const kernel_action& launch);
  bool fixes(std::uint32_t offset) const;

private:
  struct pointer {
    std::uintptr_t address;
    std::uintptr_t home;
  };

  const variant_table* table_;
  const linked_kernel* kernel_;
  range_size global_size_;
  range_size local_size_;
  std::pair<std::size_t, std::size_t> local_bytes_and_alignment_;
  std::vector<abi::constant_fact> fields_;
  std::vector<pointer> pointers_;
  /// That of the context's allocations when the homes were last found to hold.
  std::uint64_t generation_;
};

struct placed_launch {
  placed_launch(const kernel_action& kernel, const footprint& found);

  const kernel_action& launch;
  const footprint& touched;
  /// It comes first, so that an allocation which changes under the touches shows in it.
  launch_pattern pattern;
  per_id counts{1, 1, 1, 1, 1, 1};
  std::vector<placed_touch> touches;
};

/// Equal for launches of one kernel with the same sizes and pointers, and seldom for others.
std::uint64_t key_of(const kernel_action& launch);

} // namespace falx::runtime
