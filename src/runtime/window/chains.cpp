#include "runtime/window/chains.hpp"

#include "abi/gpu_kernel.hpp"
#include "runtime/kernels/build.hpp"
#include "support/log.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

constexpr std::size_t longest_chain = 8;

const image::contents& kernel_of(const kernel_action& launch) {
  return *launch.prepared.kernel->image;
}

const device_impl& device_of(const kernel_action& launch) { return *launch.prepared.table->device; }

/// Whether the later has the earlier's work-items.
bool have_one_range(const kernel_action& earlier, const kernel_action& later) {
  const image::contents& one = kernel_of(earlier);
  const image::contents& other = kernel_of(later);
  if (one.kind == image::kind::looped || one.dimensions != other.dimensions ||
      one.kind != (other.kind == image::kind::looped ? image::kind::range : other.kind))
    return false;
  return one.kind == image::kind::single_task ||
         (std::ranges::equal(earlier.launch.global_size, later.launch.global_size) &&
          (one.kind == image::kind::range ||
           std::ranges::equal(earlier.launch.local_size, later.launch.local_size)));
}

/// Whether it leaves room on the device for another, in a command buffer that can use that.
bool may_overlap(const kernel_action& launch) {
  const device_impl& device = device_of(launch);
  const abi::launch_block& block = launch.prepared.block;
  const std::uint64_t groups = block.group_count[0] * block.group_count[1] * block.group_count[2];
  const std::uint64_t units = device.limits().compute_units;
  const jit::gpu_model* const gpu = device.model().gpu;
  if (launch.prepared.scratch_bytes != 0) return false;
  if (!gpu) return groups < units;
  return gpu->replays_graphs &&
         groups * block.local_size[0] * block.local_size[1] * block.local_size[2] <
             units * gpu->threads_to_fill_a_unit;
}

/// What can be told before any kernel is surveyed.
bool are_candidates(const kernel_action& earlier, const kernel_action& later) {
  return earlier.prepared.table->specialises && key_of(earlier) != key_of(later) &&
         (have_one_range(earlier, later) || (may_overlap(earlier) && may_overlap(later)));
}

/// Whether the run, all but whose last launch may be joined in that way, may be as a whole.
bool allows(joining way, std::span<const placed_launch> run) {
  const placed_launch& next = run.back();
  const placed_launch& previous = run[run.size() - 2];
  dependence most = dependence::none;
  for (const placed_launch& each : run.first(run.size() - 1)) {
    if (!each.touched.is_complete || !next.touched.is_complete ||
        key_of(each.launch) == key_of(next.launch))
      return false;
    most = std::max(most, dependence_between(each.touches, next.touches, next.counts));
  }
  if (way == joining::overlapped)
    return most == dependence::none && may_overlap(previous.launch) && may_overlap(next.launch);

  const image::contents& kernel = kernel_of(next.launch);
  if (!have_one_range(previous.launch, next.launch) ||
      most > (kernel.kind == image::kind::nd_range ? dependence::own_group : dependence::own_item))
    return false;
  if (way == joining::tiled) {
    // Fewer fit in the caches as they are.
    constexpr std::uint64_t fewest_items = 1 << 14;
    const auto [x, y, z] = next.launch.prepared.block.global_size;
    return !device_of(next.launch).model().gpu && x * y * z >= fewest_items &&
           previous.launch.prepared.scratch_bytes + next.launch.prepared.scratch_bytes == 0;
  }
  const auto has_settled_bits = [](const placed_launch& each) {
    return !each.launch.prepared.code->traits.relaxed_arithmetic &&
           kernel_of(each.launch).closure_alignment <= abi::max_alignment;
  };
  // A work-item that has left a kernel with barriers early must not go on to another.
  return !previous.touched.works_in_groups && has_settled_bits(previous) &&
         has_settled_bits(next) &&
         kernel_of(previous.launch).required_sub_group_size == kernel.required_sub_group_size &&
         fused_closure_bytes(run) + 2 * sizeof(void*) <= abi::gpu::small_closure_bytes;
}

std::size_t longest_start(joining way, std::span<const placed_launch> run) {
  std::size_t length = 1;
  while (length < std::min(run.size(), longest_chain) && allows(way, run.first(length + 1)))
    ++length;
  return length;
}

void describe(chain& found, std::span<const placed_launch> parts) {
  cache::key_builder identity;
  identity.add_text("chain").add(compiler_setup(device_of(parts.front().launch)).key);
  identity.add_bytes(std::as_bytes(std::span(found.ways)));
  std::vector<std::string> names;
  for (const placed_launch& each : parts) {
    found.patterns.push_back(each.pattern);
    names.push_back(kernel_of(each.launch).display_name);
    identity.add(each.launch.prepared.kernel->movable_digest, each.counts);
  }
  found.name = join(names, " + ");
  found.identity = identity.finish();
}

/// Adds the chains of launches that are each a candidate with the next. False if the effort does
/// not suffice.
bool add_chains(std::vector<chain>& found, std::span<const placed_launch> run, std::size_t first,
                effort allowed) {
  constexpr std::array ways{joining::fused, joining::tiled, joining::overlapped};
  for (std::size_t length = 1; run.size() > 1; run = run.subspan(length), first += length) {
    std::array<std::size_t, ways.size()> lengths{};
    std::ranges::transform(ways, lengths.begin(),
                           [&](joining way) { return longest_start(way, run); });
    length = std::ranges::max(lengths);
    if (length == 1) continue;
    chain next{first};
    try {
      if (lengths.front() == length) {
        next.fused = fused_launch::of(run.first(length), allowed);
        if (!next.fused) return false;
      }
    } catch (const sycl::exception& cause) {
      log::note(log::topic::jit, "not fusing ", kernel_of(run.front().launch).display_name,
                " with what follows: ", cause.what());
      lengths.front() = 0;
    }
    for (std::size_t index = 0; index < ways.size(); ++index)
      if (lengths[index] == length) next.ways.push_back(ways[index]);
    if (next.ways.empty()) continue;
    next.ways.push_back(joining::separate);
    describe(next, run.first(length));
    found.push_back(std::move(next));
  }
  return true;
}

} // namespace

const char* name_of(joining way) {
  constexpr std::array names{"fused", "tiled", "overlapped", "separate"};
  return names[static_cast<std::size_t>(way)];
}

std::string chain::description() const {
  std::vector<std::string> names;
  for (const joining each : std::span(ways).first(ways.size() - 1))
    names.emplace_back(name_of(each));
  return concat(name, " may be ", join(names, " or "));
}

std::optional<std::vector<chain>> find_chains(std::span<const kernel_action* const> launches,
                                              effort allowed) {
  std::vector<chain> found;
  for (std::size_t first = 0, end = 1; first < launches.size(); first = end++) {
    while (end < launches.size() && are_candidates(*launches[end - 1], *launches[end])) ++end;
    if (end - first == 1) continue;
    std::vector<placed_launch> run;
    run.reserve(end - first);
    for (const kernel_action* each : launches.subspan(first, end - first)) {
      const footprint* touched = footprint_of(*each->prepared.kernel, device_of(*each), allowed);
      if (!touched) return std::nullopt;
      run.emplace_back(*each, *touched);
    }
    if (!add_chains(found, run, first, allowed)) return std::nullopt;
  }
  return found;
}

} // namespace falx::runtime
