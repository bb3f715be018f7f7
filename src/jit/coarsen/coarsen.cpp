// The choice of a plan. Three kinds of kernel gain, and the rest are left alone:
// - one whose work-items load the same values again and again, which copies load once;
// - a short one with work-groups, whose cost is mostly starting them and waiting for memory;
// - one that streams through memory with too few bytes in flight to fill the bus.
#include "jit/coarsen/coarsen.hpp"

#include "jit/coarsen/draft.hpp"
#include "jit/coarsen/survey.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::coarsen {
namespace {

constexpr std::array<std::string_view, 4> scheme_names{"adjacent", "strided", "groups", "items"};

constexpr unsigned greatest_factor = 8;
constexpr unsigned greatest_body = 1500;
/// With more, fewer than half of a compute unit's threads are resident.
constexpr unsigned register_budget = 64;
/// A compute unit's local memory, for each of its threads.
constexpr unsigned local_bytes_per_thread = 112;
/// Every NVIDIA GPU gives a block this much.
constexpr unsigned local_bytes_per_block = 48 << 10;
constexpr unsigned smallest_block = 64;
/// A block so large leaves its compute unit part empty while it starts and while it ends.
constexpr unsigned large_group = 512;
/// For each thread, enough to hide the latency of global memory.
constexpr unsigned bytes_in_flight = 32;
constexpr double short_kernel_work = 400;
constexpr double streaming_kernel_work = 100;

/// What FALX_COARSEN asks for. Without a factor, the cost model decides.
struct demand {
  std::optional<unsigned> factor;
  std::optional<coarsen::scheme> scheme;
};

demand read_demand() {
  const std::string value = to_lower(settings::text("FALX_COARSEN").value_or("auto"));
  if (value == "auto") return {};
  if (value == "0" || value == "off") return {1};
  const auto parts = split(value, ':');
  const auto factor = parts.empty() ? std::nullopt : parse_unsigned(parts.back());
  const auto* name = parts.size() == 2 ? std::ranges::find(scheme_names, parts[0]) : nullptr;
  if (!factor || !llvm::isPowerOf2_64(*factor) || *factor > greatest_factor || parts.size() > 2 ||
      name == scheme_names.end())
    throw setting_error(
        "FALX_COARSEN", value,
        "auto, off, or 2, 4 or 8, alone or after adjacent:, strided:, groups: or items:");
  return {*factor, name ? std::optional(scheme(name - scheme_names.begin())) : std::nullopt};
}

/// A work-item that can learn of another's progress may wait for it, and so for its own thread.
bool prevents_coarsening(const llvm::Instruction& instruction) {
  if (instruction.isVolatile()) return true;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return instruction.isAtomic() && !(update && update->use_empty() &&
                                     update->getOrdering() == llvm::AtomicOrdering::Monotonic);
}

bool is_eligible(const kernel& subject) {
  const abi::shape_facts& shape = subject.facts.shape;
  return shape.narrow && !shape.folded_grid && !subject.traits.reports &&
         subject.body->getInstructionCount() <= greatest_body &&
         llvm::none_of(llvm::instructions(*subject.body), prevents_coarsening);
}

unsigned group_size(const kernel& subject) {
  const auto& size = subject.facts.shape.local_size;
  return size[0] * size[1] * size[2];
}

unsigned local_bytes(const kernel& subject) {
  return local_stride(subject.facts.shape.local_bytes) +
         local_stride(subject.traits.static_local_bytes);
}

bool can_launch(const kernel& subject, plan wanted) {
  const auto& size = subject.facts.shape.local_size;
  switch (wanted.scheme) {
  case scheme::groups: return wanted.factor * local_bytes(subject) <= local_bytes_per_block;
  case scheme::items:
    return size[outermost_axis(size)] % wanted.factor == 0 &&
           group_size(subject) % (wanted.factor * subject.traits.sub_group_size) == 0;
  default: return true;
  }
}

bool keeps_occupancy(const kernel& subject, plan wanted, const survey& seen) {
  if (seen.shared_registers + wanted.factor * seen.own_registers > register_budget) return false;
  if (wanted.scheme == scheme::groups)
    return wanted.factor * local_bytes(subject) <= local_bytes_per_thread * group_size(subject);
  return wanted.scheme != scheme::items || group_size(subject) / wanted.factor >= smallest_block;
}

/// The factor up to which the kernel gains.
unsigned useful_factor(const kernel& subject, scheme way, const survey& seen) {
  if (seen.has_private_array || seen.has_parted_loop || seen.parted_work > seen.work / 2) return 1;
  const bool streams = !seen.has_loop && !seen.has_parted_global_load &&
                       seen.work <= streaming_kernel_work && seen.widest_access != 0;
  if (way == scheme::adjacent)
    return streams && seen.accesses_merge ? widest_vector / seen.widest_access : 1;
  if (seen.has_loop && seen.loads > 0 && seen.shared_loads >= 0.4 * seen.loads)
    return greatest_factor;
  const bool is_short = seen.work <= short_kernel_work && !seen.has_long_loop;
  if (way == scheme::items)
    return is_short && !seen.has_parted_global_load && group_size(subject) >= large_group
               ? greatest_factor
               : 1;
  if (way == scheme::groups) {
    const bool shares_barriers =
        seen.has_barrier && !seen.has_loop && seen.shared_work >= 0.3 * seen.work;
    return is_short && (shares_barriers || !seen.has_parted_global_load) ? greatest_factor : 1;
  }
  return streams ? bytes_in_flight / std::max(seen.bytes_read, seen.widest_access) : 1;
}

/// 1 if the scheme is not to be used.
unsigned choose_factor(kernel& subject, scheme way, const demand& asked) {
  unsigned factor = asked.factor.value_or(subject.hints.max_coarsening);
  while (factor > 1 && !can_launch(subject, {way, factor})) factor /= 2;
  if (factor == 1) return 1;
  const draft trial(subject, {way, factor});
  if (!trial.copies().can_interleave()) return 1;
  if (asked.factor) return factor;
  const survey seen(trial.copies());
  while (factor > 1 && (factor > useful_factor(subject, way, seen) ||
                        !keeps_occupancy(subject, {way, factor}, seen)))
    factor /= 2;
  return factor;
}

/// In the order of preference.
std::vector<scheme> schemes_for(const kernel& subject) {
  if (subject.image.kind == image::kind::range) return {scheme::adjacent, scheme::strided};
  if (subject.image.kind == image::kind::nd_range && group_size(subject) != 0)
    return {scheme::items, scheme::groups};
  return {};
}

} // namespace

void apply(kernel& subject) {
  const demand asked = read_demand();
  if (!is_eligible(subject)) return;
  for (const scheme way : schemes_for(subject)) {
    const unsigned factor =
        asked.scheme.value_or(way) == way ? choose_factor(subject, way, asked) : 1;
    if (factor == 1) continue;
    draft chosen(subject, {way, factor});
    if (!chosen.copies().can_interleave()) continue;
    chosen.commit();
    log::note(log::topic::jit, subject.image.display_name,
              " is coarsened: ", scheme_names[static_cast<std::size_t>(way)], ':', factor);
    return;
  }
}

} // namespace falx::jit::coarsen
