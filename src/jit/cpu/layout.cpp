#include "jit/cpu/layout.hpp"

#include "abi/cpu_kernel.hpp"
#include "jit/core/target.hpp"

namespace falx::jit::cpu {
namespace {

/// A block of a grid may run several groups, or keep their variables with the local accessors.
std::uint64_t static_bytes_of(const abi::kernel_traits& traits) {
  if ((traits.launch_flags & abi::variables_in_launch_memory) != 0) return 0;
  return traits.groups_per_block == 1
             ? traits.static_local_bytes
             : traits.groups_per_block *
                   abi::round_up(traits.static_local_bytes, abi::max_alignment);
}

} // namespace

item_layout::item_layout(const kernel& subject, const plan& chosen)
    : runs_grid(subject.request.options.runs_grid),
      grouped(runs_grid || subject.kind == image::kind::nd_range ||
              subject.kind == image::kind::looped),
      dimensions(runs_grid                             ? 3
                 : subject.kind == image::kind::looped ? 1
                                                       : subject.image.dimensions),
      local_size(subject.facts.shape.local_size), sub_group_size(subject.traits.sub_group_size),
      static_local_bytes(static_bytes_of(subject.traits)), closure_size(subject.image.closure_size),
      lanes(chosen.lanes), flat(chosen.lanes_span_rows) {
  if (runs_grid || dimensions == 1) return;
  if (grouped && chosen.group_band != 0) tile = {1, chosen.group_band};
  if (!grouped) tile = {chosen.block[0], chosen.block[1]};
}

unsigned item_layout::row_length() const {
  const auto [x, y, z] = local_size;
  return flat ? x * y * z : x;
}

bool item_layout::is_aligned() const {
  return flat || dimensions == 1 || (local_size[0] != 0 && local_size[0] % lanes == 0);
}

bool item_layout::vectors_are_full() const {
  if (lanes == 1) return true;
  return grouped && row_length() != 0 && row_length() % lanes == 0;
}

} // namespace falx::jit::cpu
