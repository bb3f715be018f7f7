#include "runtime/kernels/geometry.hpp"
#include "abi/group_size.hpp"

#include <algorithm>
#include <bit>

namespace falx::runtime {
namespace {

constexpr std::uint64_t greatest_items = std::numeric_limits<std::int64_t>::max();

constexpr std::uint64_t divide_up(std::uint64_t amount, std::uint64_t step) {
  return amount / step + (amount % step != 0);
}

/// As the user wrote it: "(4, 16)".
template <class Sizes> std::string spell(const Sizes& sizes, unsigned dimensions) {
  std::vector<std::string> parts;
  while (dimensions-- > 0) parts.push_back(concat(sizes[dimensions]));
  return concat('(', join(parts, ", "), ')');
}

} // namespace

void choose_local_size(const device_impl& device, const image::contents& image,
                       sycl::detail::kernel_launch& launch) {
  // Any kernel has registers enough for so many.
  std::size_t room =
      std::min<std::size_t>(abi::small_group_limit, device.limits().max_work_group_size);
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t global = launch.global_size[axis];
    std::size_t size =
        std::clamp<std::size_t>(global, 1, std::min(room, device.limits().max_local_size[axis]));
    while (global % size != 0) --size;
    launch.local_size[axis] =
        image.required_local_size[0] != 0 ? image.required_local_size[axis] : size;
    room /= size;
  }
}

// Each variant of a kernel takes its own number of registers, but one group always fits.
std::size_t most_cooperative_groups(const device_impl& device) {
  const bool units_hold_groups =
      device.isa() == jit::instruction_set::ptx || device.isa() == jit::instruction_set::amdgpu;
  return units_hold_groups ? device.limits().compute_units : 1;
}

template <class... Parts> void geometry::refuse(errc code, const Parts&... parts) const {
  fail(code, "cannot launch kernel ", image_.display_name, " on ", device_.description(), ": ",
       parts...);
}

geometry::geometry(const device_impl& device, const image::contents& image,
                   const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                   std::size_t local_alignment)
    : device_(device), limits_(device.limits()), model_(device.model()), image_(image),
      launch_(launch),
      local_alignment_(local_bytes != 0 && local_alignment > abi::max_alignment ? local_alignment
                                                                                : 0),
      local_bytes_(local_bytes +
                   (local_alignment_ != 0 ? local_alignment_ - abi::max_alignment : 0)),
      splits_ranges_((device.target().flags & UR_FALX_TARGET_FLAG_SPLITS_RANGES) != 0) {
  if (image.kind == image::kind::single_task) return;
  bool overflows = false;
  for (const std::size_t size : launch.global_size)
    overflows |= __builtin_mul_overflow(items_, size, &items_);
  if (std::ranges::count(launch.global_size, 0) != 0) return;
  if (overflows || items_ > greatest_items)
    refuse(errc::nd_range, "its range ", spell(launch.global_size, image.dimensions),
           " holds more than 2^63 - 1 work-items");
  if (image.kind == image::kind::nd_range) check_groups();
  check_local_bytes(local_bytes_);
}

void geometry::check_groups() const {
  const auto groups = [&] {
    return "work-groups of " + spell(launch_.local_size, image_.dimensions);
  };
  std::uint64_t size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t local = launch_.local_size[axis];
    if (local == 0 || launch_.global_size[axis] % local != 0)
      refuse(errc::nd_range, groups(), " do not divide its range ",
             spell(launch_.global_size, image_.dimensions));
    if (const auto& required = image_.required_local_size;
        required[0] != 0 && local != required[axis])
      refuse(errc::nd_range, "it was given ", groups(), ", and its reqd_work_group_size is ",
             spell(required, image_.dimensions));
    if (local > limits_.max_local_size[axis])
      refuse(errc::nd_range, groups(), " exceed the device's max_work_item_sizes, ",
             spell(limits_.max_local_size, image_.dimensions));
    size *= local;
  }
  if (size > limits_.max_work_group_size)
    refuse(errc::nd_range, groups(), " exceed the device's max_work_group_size, ",
           limits_.max_work_group_size);
  if (launch_.is_cooperative && items_ / size > most_cooperative_groups(device_))
    refuse(errc::nd_range, "with use_root_sync it may have ", most_cooperative_groups(device_),
           " work-group(s), as max_num_work_groups says, and it has ", items_ / size);
}

void geometry::check_local_bytes(std::size_t bytes) const {
  if (bytes > limits_.local_memory_bytes)
    refuse(errc::memory_allocation, "it needs ", bytes,
           " bytes of local memory, and the device has ", limits_.local_memory_bytes);
}

abi::shape_facts geometry::facts() const {
  abi::shape_facts facts;
  if (image_.kind == image::kind::single_task) return facts;
  // The grid of a looped kernel is small, however much work it has.
  facts.narrow = image_.kind == image::kind::looped ||
                 std::ranges::max(launch_.global_size) <= abi::narrow_limit;
  if (image_.kind == image::kind::nd_range)
    std::ranges::copy(launch_.local_size, facts.local_size.begin());
  facts.local_alignment = local_alignment_;
  if (splits_ranges_ || image_.kind == image::kind::looped) return facts;
  if (model_.gpu->greatest_coarsening > 1)
    facts.local_bytes = divide_up(local_bytes_, abi::max_alignment) * abi::max_alignment;
  facts.folded_grid = needs_folding();
  if (const auto [x, y, z] = facts.local_size;
      x != 0 && x * y * z <= abi::small_group_limit && !facts.folded_grid)
    facts.group_limit = abi::small_group_limit;
  return facts;
}

abi::hints geometry::hints() const {
  abi::hints hints;
  if (image_.kind == image::kind::single_task) return hints;
  const bool is_looped = image_.kind == image::kind::looped;
  if (splits_ranges_) {
    if (image_.kind == image::kind::range && image_.dimensions > 1 &&
        launch_.global_size[0] <= model_.cpu->longest_short_row)
      hints.longest_row = std::bit_ceil(launch_.global_size[0]);
    for (const std::uint16_t step : model_.cpu->mebi_item_steps)
      if (!is_looped && items_ >> 20 >= step) hints.least_mebi_items = step;
    return hints;
  }
  const std::uint64_t full =
      std::uint64_t{limits_.compute_units} * model_.gpu->threads_to_fill_a_unit;
  hints.fills_device = model_.gpu->starts_early && items_ >= full;
  if (!is_looped && items_ >= 2 * full && !needs_folding())
    hints.max_coarsening = max_coarsening(full);
  return hints;
}

bool geometry::needs_folding() const {
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t size = launch_.global_size[axis];
    const std::size_t most = limits_.max_group_count[axis];
    // A long range gets groups that are at least 32 wide, but they may be only 1 high.
    const std::size_t local = image_.kind == image::kind::nd_range ? launch_.local_size[axis]
                              : axis == 0                          ? 32
                                                                   : 1;
    if (size > most && divide_up(size, local) > most) return true;
  }
  return false;
}

std::uint8_t geometry::max_coarsening(std::uint64_t full) const {
  const std::uint64_t width =
      image_.kind == image::kind::nd_range ? launch_.local_size[0] : model_.gpu->range_block;
  std::uint8_t most = model_.gpu->greatest_coarsening;
  while (most > 1 && (items_ < most * full || launch_.global_size[0] < most * width)) most /= 2;
  return most;
}

abi::launch_block geometry::block_for(const loaded_code& code) const {
  const abi::kernel_traits& traits = code.traits;
  std::size_t local_bytes = local_bytes_;
  if (!splits_ranges_ && local_bytes != 0) {
    const auto [x, y, z] = launch_.local_size;
    const std::size_t granted = abi::granted_local_bytes(local_bytes, x * y * z);
    if (granted + traits.static_local_bytes <= limits_.local_memory_bytes) local_bytes = granted;
  }
  if ((traits.launch_flags & abi::uses_whole_rows) != 0)
    local_bytes = divide_up(local_bytes, abi::max_alignment) * abi::max_alignment;
  if ((traits.launch_flags & abi::variables_in_launch_memory) != 0)
    local_bytes += divide_up(traits.static_local_bytes, abi::max_alignment) * abi::max_alignment;
  check_local_bytes(std::max(local_bytes, local_bytes_ + traits.static_local_bytes));
  abi::launch_block block{.global_size = {1, 1, 1},
                          .group_count = {1, 1, 1},
                          .local_size = {1, 1, 1},
                          .grid = {1, 1, 1},
                          .local_bytes = static_cast<std::uint32_t>(local_bytes),
                          .flags = traits.launch_flags,
                          .report = code.report};
  if (image_.kind == image::kind::single_task) return block;

  std::ranges::copy(launch_.global_size, block.global_size);
  if (image_.kind == image::kind::looped) {
    block.local_size[0] = traits.local_size[0];
    block.group_count[0] =
        std::clamp<std::uint64_t>(divide_up(items_, traits.local_size[0]), 1, code.resident_groups);
    block.global_size[0] = block.group_count[0] * block.local_size[0];
  } else if (image_.kind == image::kind::nd_range && !traits.ungrouped) {
    for (int axis = 0; axis < 3; ++axis) {
      block.local_size[axis] =
          traits.local_size[0] != 0 ? traits.local_size[axis] : launch_.local_size[axis];
      block.group_count[axis] = launch_.global_size[axis] / launch_.local_size[axis];
    }
    if (block.local_size[0] * block.local_size[1] * block.local_size[2] > code.max_group_size)
      refuse(errc::nd_range, "work-groups of ", spell(launch_.local_size, image_.dimensions),
             " exceed the kernel's own work_group_size, ", code.max_group_size);
  } else if (splits_ranges_) {
    std::ranges::copy(launch_.global_size, block.group_count);
  } else {
    cover_range(block, code);
  }
  if (splits_ranges_) return block;
  place_grid(block, code);
  constexpr std::uint32_t spare = 1024;
  if ((traits.launch_flags & abi::may_read_past_local_memory) != 0 && block.local_bytes != 0 &&
      block.local_bytes + spare + traits.groups_per_block * traits.static_local_bytes <=
          limits_.local_memory_bytes)
    block.local_bytes += spare;
  return block;
}

void geometry::cover_range(abi::launch_block& block, const loaded_code& code) const {
  const abi::kernel_traits& traits = code.traits;
  range_size threads = std::to_array(launch_.global_size);
  threads[traits.coarsened_axis] =
      divide_up(threads[traits.coarsened_axis], traits.items_per_thread);
  if (traits.local_size[0] != 0) {
    for (int axis = 0; axis < 3; ++axis) {
      block.local_size[axis] = traits.local_size[axis];
      block.group_count[axis] = divide_up(threads[axis], traits.local_size[axis]);
    }
    return;
  }
  // Smaller groups spread a small launch over more compute units.
  std::uint64_t room = code.best_group_size;
  while (room > 2 * traits.sub_group_size && items_ < room * limits_.compute_units) room /= 2;
  for (int axis = 0; axis < 3; ++axis) {
    std::uint64_t size = std::min<std::uint64_t>(
        {room, std::bit_ceil(threads[axis]), std::bit_floor(limits_.max_local_size[axis])});
    // Neighbouring rows share cache lines and take like paths, so a group is a tile.
    while (axis == 0 && size > model_.gpu->tile_width && 2 * room / size <= threads[1] * threads[2])
      size /= 2;
    // Rather a narrower group than many idle threads at the end of each row.
    while (axis == 0 && size > traits.sub_group_size && -threads[0] % size > threads[0] / 8)
      size /= 2;
    block.local_size[axis] = size;
    block.group_count[axis] = divide_up(threads[axis], size);
    room /= size;
  }
}

void geometry::place_grid(abi::launch_block& block, const loaded_code& code) const {
  if (!code.folded_grid) {
    // A plan's blocks may be smaller than the groups that were found to fit.
    if (code.traits.ungrouped &&
        !std::ranges::equal(block.group_count, limits_.max_group_count, std::less_equal()))
      refuse(errc::nd_range, "its plan has more blocks than the device can number");
    std::ranges::copy(block.group_count, block.grid);
    if (const std::uint32_t groups = code.traits.groups_per_block; groups > 1) {
      block.grid[0] = divide_up(block.group_count[0], groups);
      block.local_bytes = groups * divide_up(local_bytes_, abi::max_alignment) * abi::max_alignment;
    }
    return;
  }
  std::uint64_t left = block.group_count[0] * block.group_count[1] * block.group_count[2];
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t layers = divide_up(left, limits_.max_group_count[axis]);
    block.grid[axis] = divide_up(left, layers);
    left = layers;
  }
  if (left > 1) refuse(errc::nd_range, "it has more work-groups than the device can number");
}

} // namespace falx::runtime
