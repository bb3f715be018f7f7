#include "jit/cpu/plans.hpp"

#include "abi/launch.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/checks.hpp"
#include "jit/core/passes.hpp"
#include "jit/cpu/lanes.hpp"
#include "jit/cpu/loop_order.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/refill.hpp"
#include "jit/cpu/tallies.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// The switches that mean nothing for one work-item at a time.
constexpr std::array vector_switches{&plan::prefetches,      &plan::streams,
                                     &plan::transposes,      &plan::loads_by_lane,
                                     &plan::items_innermost, &plan::refills};

/// Through it, a work-item may count on others having run before it.
bool depends_on_order(const Instruction& each) { return each.isAtomic() || each.isVolatile(); }

plan in_lanes_of(plan rest, const plan& layout) {
  rest.lanes = layout.lanes;
  rest.lanes_span_rows = layout.lanes_span_rows;
  return layout.lanes == 1 ? in_one_lane(rest) : rest;
}

/// How the kernel's plain accesses lie from one work-item to the next.
struct access_kinds {
  bool gathers = false;
  bool scatters = false;
  /// Along axis 0 an array is crossed in long steps, so a line serves the next rows and not this.
  bool crosses_rows = false;
  unsigned global_loads = 0;

  explicit access_kinds(kernel& subject) {
    const accesses& known = accesses_of(subject);
    for (const access& each : known.all()) {
      if (!isa<LoadInst, StoreInst>(each.instruction)) continue;
      const bool is_global = each.is_in({origin::place::captured});
      global_loads += is_global && each.reads;
      const SCEV* stride = known.item_stride(each, 0);
      const auto* bytes = dyn_cast_or_null<SCEVConstant>(stride);
      const std::uint64_t size = subject.module.getDataLayout().getTypeStoreSize(each.type);
      if (bytes && bytes->getAPInt().abs().ule(subject.model.cpu->widest_step * size)) continue;
      if (!stride && each.is_in({origin::place::private_memory}) &&
          isa<AllocaInst>(each.pointer->stripInBoundsConstantOffsets()))
        continue;
      (each.reads ? gathers : scatters) = true;
      crosses_rows |= is_global && stride;
    }
  }
};

/// Whether an nd_range is likely to be faster as a range, whose rows pass through memory in order.
bool gains_from_rows(kernel& subject) {
  constexpr std::uint64_t shortest_row = 128;
  return can_ungroup(subject) && subject.image.dimensions > 1 &&
         subject.facts.global_size[0] >= shortest_row &&
         subject.facts.global_size[0] > subject.facts.shape.local_size[0] &&
         !access_kinds(subject).crosses_rows && !walks_columns(subject);
}

class plan_ranker {
public:
  /// `group_width` is that of the launch, even if the kernel has lost its groups.
  plan_ranker(kernel& subject, unsigned group_width)
      : subject_(subject), group_width_(group_width), layouts_(rank_lanes(subject)),
        kinds_(subject), streamable_(streamable_bytes(subject)) {
    whole_.combines_atomics = tallies::suit(subject);
    whole_.ungrouped = subject.traits.ungrouped;
    whole_.prefetches = true;
    whole_.streams = streamable_ >= subject.model.cpu->least_streamed_bytes;
    whole_.transposes = kinds_.gathers || kinds_.scatters;
    ranked_ = {in_lanes_of(whole_, layouts_[0])};
  }

  std::vector<plan> run() {
    // With the liberties of -ffast-math, LLVM may round otherwise in any other code.
    if (subject_.traits.relaxed_arithmetic) return ranked_;
    for (const plan& layout : drop_begin(layouts_)) offer(in_lanes_of(whole_, layout));
    if (whole_.combines_atomics) offer_changed(&plan::combines_atomics);
    if (kinds_.gathers) offer_changed(&plan::loads_by_lane);
    if (can_put_items_innermost(subject_)) offer_changed(&plan::items_innermost);
    if (may_refill(subject_)) offer_changed(&plan::refills);
    if (whole_.transposes) offer_changed(&plan::transposes);
    if (streamable_ != 0) offer_changed(&plan::streams);
    if (subject_.hints.least_mebi_items != 0 || walks_columns(subject_))
      offer_changed(&plan::prefetches);
    offer_other_grouping();
    offer_tiles();
    return ranked_;
  }

private:
  void offer(const plan& rival) {
    if (!is_contained(ranked_, rival)) ranked_.push_back(rival);
  }

  void offer_changed(bool plan::* part) {
    plan rival = whole_;
    rival.*part = !(rival.*part);
    offer(in_lanes_of(rival, layouts_[0]));
  }

  void offer_other_grouping() {
    const unsigned usual = 2 * subject_.model.cpu->vector_bits / 32;
    plan rival = whole_;
    rival.ungrouped = !whole_.ungrouped;
    unsigned lanes = layouts_[0].lanes;
    if (whole_.ungrouped)
      lanes = std::min(lanes, std::max(std::bit_ceil(group_width_), 4U));
    else if (!can_ungroup(subject_) || (subject_.image.dimensions == 1 && group_width_ >= usual))
      return;
    else if (group_width_ < usual && (lanes != 1 || !lanes_may_change_bits(subject_)))
      lanes = usual;
    if (subject_.request.demand.lanes != 0) lanes = layouts_[0].lanes;
    offer(in_lanes_of(rival, {.lanes = static_cast<std::uint8_t>(lanes)}));
  }

  void offer_tiles() {
    constexpr unsigned fewest_loads_of_a_stencil = 5;
    if (subject_.image.dimensions == 1 || subject_.kind == image::kind::looped) return;
    plan rival = ranked_[0];
    const bool runs_down = kinds_.crosses_rows || walks_columns(subject_);
    if (subject_.kind == image::kind::nd_range)
      rival.group_band = runs_down ? 16 : 0;
    else if (runs_down)
      rival.block = {64, 32, 1};
    else if (kinds_.global_loads >= fewest_loads_of_a_stencil &&
             subject_.facts.global_size[0] > 2048)
      rival.block = {1024, 64, 1};
    offer(rival);
  }

  kernel& subject_;
  const unsigned group_width_;
  const std::vector<plan> layouts_;
  const access_kinds kinds_;
  const std::uint64_t streamable_;
  /// The guess, before its lanes rule anything out.
  plan whole_;
  std::vector<plan> ranked_;
};

} // namespace

plan in_one_lane(const plan& chosen) {
  return {.block = chosen.block,
          .group_band = chosen.group_band,
          .ungrouped = chosen.ungrouped,
          .combines_atomics = chosen.combines_atomics};
}

std::vector<plan> rank_plans(kernel& subject) {
  if (subject.kind == image::kind::single_task) return {plan{}};
  const unsigned group_width = subject.facts.shape.local_size[0];
  if (gains_from_rows(subject)) {
    subject.plan.ungrouped = true;
    run(subject, "ungroup,lower-index-space,tidy");
    subject.traits.local_size = {};
  }
  return plan_ranker(subject, group_width).run();
}

void fit_lanes(kernel& subject) {
  const bool rounds_freely = subject.traits.relaxed_arithmetic;
  subject.traits.relaxed_arithmetic |= lanes_may_change_bits(subject);
  plan& chosen = subject.plan;
  if (subject.request.options.runs_grid) {
    chosen.lanes = 1;
    chosen.lanes_span_rows = false;
    for (const auto part : vector_switches) chosen.*part = false;
    return;
  }
  const bool loops = !loops_of(subject).empty();
  if (subject.traits.ungrouped) subject.traits.launch_flags |= abi::has_lost_its_groups;
  if (loops) subject.traits.launch_flags |= abi::may_run_long;
  if (subject.kind != image::kind::single_task && !subject.request.checked &&
      !subject.traits.reports && none_of(instructions(*subject.body), depends_on_order))
    subject.traits.launch_flags |= abi::can_run_backwards;

  plan own = in_one_lane(chosen);
  for (const auto part : vector_switches) own.*part = chosen.*part;
  own.transposes &= !is_checked(subject);
  own.refills = own.refills && !own.items_innermost && may_refill(subject);
  chosen = in_lanes_of(own, nearest_lanes(subject, chosen));

  const drafting allowed =
      rounds_freely || chosen.lanes == 1 ? drafting::never : subject.request.drafting;
  subject.is_draft =
      allowed == drafting::always || (allowed == drafting::unless_it_loops && !loops);
}

} // namespace falx::jit::cpu
