// The choices that shape a kernel's code and never its results. This header needs no LLVM.
#pragma once

#include "support/text.hpp"

#include <array>
#include <cstdint>
#include <type_traits>

namespace falx::jit {

/// Which work-items one thread of a GPU runs together.
enum class coarsening : std::uint8_t {
  none,
  /// A range kernel's neighbouring work-items, whose accesses merge into wide ones.
  adjacent,
  /// A range kernel's work-items that lie a block apart, so that neighbouring threads still touch
  /// neighbouring memory.
  strided,
  /// The same work-item of neighbouring work-groups. Each group keeps its own local memory.
  groups,
  /// Work-items of one group, whole sub-groups apart. The block is smaller than the group.
  items,
  /// A range kernel's work-items in neighbouring rows, which share the loads of a stencil.
  rows,
  /// One, as without a scheme, but neighbouring work-groups of one sub-group each share a block.
  packed,
};

inline constexpr std::array<std::string_view, 7> coarsening_names{
    "none", "adjacent", "strided", "groups", "items", "rows", "packed"};
inline constexpr unsigned greatest_coarsening_factor = 8;

/// `plan{}` is the plain plan, which every kernel can follow. A target ignores the fields that mean
/// nothing to it. Equal plans have equal bytes, so a key may hash those.
struct plan {
  coarsening scheme = coarsening::none;
  /// The work-items of one thread, or the packed groups: a power of two, and 1 if there is no
  /// scheme.
  std::uint8_t factor = 1;
  /// The work-items that a CPU runs at once, a power of two.
  std::uint8_t lanes = 1;
  /// The lanes follow the linear local id. Otherwise they lie along axis 0.
  bool lanes_span_rows = false;
  /// How many times a GPU unrolls each innermost loop, or 0 for the model's choice.
  std::uint16_t unrolling = 0;
  /// The most registers for one thread of a GPU, or 0 for no limit.
  std::uint16_t register_limit = 0;
  /// The block of a range kernel's grid, or zeros to leave that to each launch. A CPU covers a
  /// range of several dimensions in tiles of so many columns and rows.
  std::array<std::uint16_t, 3> block{};
  /// Groups start column by column, in bands of so many rows. 0 is row by row.
  std::uint16_t group_band = 0;
  /// An nd_range kernel whose work-items never work together runs as a range kernel does.
  bool ungrouped = false;
  /// Groups start in the opposite order to those of the launch before, whose last data are in L2.
  bool alternates = false;
  /// The lanes of a sub-group that update one integer make one atomic update. On a CPU, each thread
  /// updates a copy of its own.
  bool combines_atomics = false;
  /// Each row of local memory has its words in another order, so that a column spans all banks.
  bool swizzles = false;
  /// A CPU prefetches the arrays that a large launch or a loop passes over.
  bool prefetches = false;
  /// Its stores to an array that it does not read bypass the caches.
  bool streams = false;
  /// It loads and stores what lies together in a work-item's own row or record as a block.
  bool transposes = false;
  /// It gathers with a load for each lane, and not with the instruction for that.
  bool loads_by_lane = false;
  /// A whole group takes a few iterations of a loop that walks down columns, and then the next few.
  bool items_innermost = false;
  /// A lane whose work-item has left a long loop takes another, while the other lanes go on.
  bool refills = false;

  bool operator==(const plan&) const = default;
};

static_assert(std::has_unique_object_representations_v<plan>);

/// The parts of a plan that are on or off, by name.
inline constexpr std::array<std::pair<std::string_view, bool plan::*>, 11> plan_switches{
    {{"lanes-span-rows", &plan::lanes_span_rows},
     {"ungrouped", &plan::ungrouped},
     {"alternate", &plan::alternates},
     {"combine-atomics", &plan::combines_atomics},
     {"swizzle", &plan::swizzles},
     {"prefetch", &plan::prefetches},
     {"stream", &plan::streams},
     {"transpose", &plan::transposes},
     {"load-by-lane", &plan::loads_by_lane},
     {"items-innermost", &plan::items_innermost},
     {"refill", &plan::refills}}};

/// `base`, with what `first` changes in it, and what `second` changes that does not clash.
inline plan merge(const plan& base, plan first, const plan& second) {
  const auto take = [&](auto... parts) {
    if (((first.*parts == base.*parts) && ...)) ((first.*parts = second.*parts), ...);
  };
  take(&plan::scheme, &plan::factor, &plan::ungrouped, &plan::block);
  take(&plan::lanes, &plan::lanes_span_rows);
  take(&plan::unrolling);
  take(&plan::register_limit);
  take(&plan::group_band);
  for (const auto& [name, part] : plan_switches)
    if (part != &plan::ungrouped && part != &plan::lanes_span_rows) take(part);
  return first;
}

/// What the user insists on. It narrows the plans that the JIT ranks, and overrides its costs.
struct demand {
  /// `none` allows any.
  coarsening scheme = coarsening::none;
  /// As near to this as the kernel allows. 1 forbids coarsening, and 0 leaves it to the costs.
  std::uint8_t factor = 0;
  /// 0 leaves it to the costs.
  std::uint8_t lanes = 0;
};

/// As in "coarsen=items:4 unroll=2", or "plain".
inline std::string describe(const plan& chosen) {
  std::vector<std::string> parts;
  if (chosen.scheme != coarsening::none)
    parts.push_back(concat("coarsen=", coarsening_names[static_cast<std::size_t>(chosen.scheme)],
                           ':', chosen.factor));
  if (chosen.lanes != 1) parts.push_back(concat("lanes=", chosen.lanes));
  if (chosen.unrolling != 0) parts.push_back(concat("unroll=", chosen.unrolling));
  if (chosen.register_limit != 0) parts.push_back(concat("registers=", chosen.register_limit));
  if (const auto [x, y, z] = chosen.block; x != 0)
    parts.push_back(concat("block=", x, ',', y, ',', z));
  if (chosen.group_band != 0) parts.push_back(concat("group-band=", chosen.group_band));
  for (const auto& [name, part] : plan_switches)
    if (chosen.*part) parts.emplace_back(name);
  return parts.empty() ? "plain" : join(parts, " ");
}

} // namespace falx::jit
