#include "adapters/common/launch_geometry.hpp"

#include <algorithm>

namespace falx::adapter {

extent extent_of(std::uint32_t dimensions, const std::size_t* values, std::size_t unused) {
  extent result{unused, unused, unused};
  if (dimensions == 0 || dimensions > result.size())
    throw failure(UR_RESULT_ERROR_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions, not ",
                  dimensions);
  if (values) std::copy_n(values, dimensions, result.begin());
  return result;
}

extent suggest_group_size(const kernel_facts& facts, const extent& global) {
  if (facts.required_group_size[0] != 0) return facts.required_group_size;
  // No GPU's groups are deeper than this.
  constexpr extent axis_limit{SIZE_MAX, SIZE_MAX, 64};
  extent group{};
  std::size_t room = std::clamp<std::size_t>(facts.best_group_size, 1, facts.max_group_size);
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    group[axis] = std::clamp<std::size_t>(global[axis], 1, std::min(room, axis_limit[axis]));
    while (global[axis] % group[axis] != 0) --group[axis];
    room /= group[axis];
  }
  return group;
}

abi::launch_block make_launch_block(const kernel_facts& facts, std::uint32_t dimensions,
                                    const std::size_t* global, const std::size_t* local,
                                    std::size_t local_bytes) {
  const extent items = extent_of(dimensions, global, 1);
  const extent group = local ? extent_of(dimensions, local, 1) : suggest_group_size(facts, items);
  if (facts.required_group_size[0] != 0 && group != facts.required_group_size)
    throw failure(UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE,
                  "the kernel was compiled for another work-group size");
  if (local_bytes > UINT32_MAX)
    throw failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, "cannot have ", local_bytes,
                  " bytes of local memory");

  abi::launch_block block{.local_bytes = static_cast<std::uint32_t>(local_bytes)};
  std::size_t room = facts.max_group_size;
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    if (group[axis] == 0 || items[axis] % group[axis] != 0)
      throw failure(UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, "groups of ", group[axis],
                    " do not divide ", items[axis], " work-items");
    if (group[axis] > room)
      throw failure(UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, "the kernel's groups hold at most ",
                    facts.max_group_size, " work-items");
    room /= group[axis];
    block.global_size[axis] = items[axis];
    block.local_size[axis] = group[axis];
    block.group_count[axis] = items[axis] / group[axis];
    if (block.group_count[axis] > UINT32_MAX)
      throw failure(UR_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION, "cannot launch ",
                    block.group_count[axis], " groups along one axis");
    block.grid[axis] = block.group_count[axis];
  }
  return block;
}

} // namespace falx::adapter
