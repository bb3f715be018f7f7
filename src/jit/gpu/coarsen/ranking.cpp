// The choice of a scheme and a factor. Three kinds of kernel gain, and the rest are left alone:
// - one whose work-items load the same values again and again, which copies load once;
// - a short one with work-groups, whose cost is mostly starting them and waiting for memory;
// - one that streams through memory with too few bytes in flight to fill the bus.
#include "jit/gpu/coarsen/coarsen.hpp"
#include "jit/gpu/coarsen/draft.hpp"
#include "jit/gpu/coarsen/survey.hpp"

namespace falx::jit::gpu::coarsen {
namespace {

constexpr std::array by_preference{coarsening::adjacent, coarsening::strided, coarsening::items,
                                   coarsening::groups};

bool keeps_occupancy(const kernel& subject, coarsening scheme, unsigned factor,
                     const survey& seen) {
  const gpu_model& model = *subject.model.gpu;
  if (seen.shared_registers + factor * seen.own_registers > model.register_budget) return false;
  if (scheme == coarsening::groups)
    return factor * local_bytes(subject) <= model.local_bytes_per_thread * group_size(subject);
  return scheme != coarsening::items || group_size(subject) / factor >= model.smallest_block;
}

/// The factor up to which the kernel gains.
unsigned useful_factor(const kernel& subject, coarsening scheme, const survey& seen) {
  const gpu_model& model = *subject.model.gpu;
  constexpr unsigned any = greatest_coarsening_factor;
  if (seen.has_private_array || seen.stores_structs || seen.has_parted_loop ||
      seen.parted_work > seen.work / 2)
    return 1;
  const bool streams = !seen.has_loop && !seen.has_parted_global_load &&
                       seen.work <= model.streaming_kernel_work && seen.widest_access != 0;
  if (scheme == coarsening::adjacent)
    return streams && seen.accesses_merge ? model.widest_access / seen.widest_access : 1;
  if (seen.has_loop && seen.loads > 0 && seen.shared_loads >= 0.4 * seen.loads) return any;
  const bool is_short = seen.work <= model.short_kernel_work && !seen.has_long_loop;
  if (scheme == coarsening::items)
    return is_short && !seen.has_parted_global_load && group_size(subject) >= model.large_group
               ? any
               : 1;
  if (scheme == coarsening::groups) {
    const bool shares_barriers =
        seen.has_barrier && !seen.has_loop && seen.shared_work >= 0.3 * seen.work;
    return is_short && (shares_barriers || !seen.has_parted_global_load) ? any : 1;
  }
  return streams ? model.bytes_in_flight / std::max(seen.bytes_read, seen.widest_access) : 1;
}

plan plan_for(coarsening scheme, unsigned factor) {
  return {.scheme = scheme, .factor = static_cast<std::uint8_t>(factor)};
}

plan demanded_plan(kernel& subject, const demand& asked) {
  for (const coarsening scheme : asked.scheme != coarsening::none ? llvm::ArrayRef(asked.scheme)
                                                                  : llvm::ArrayRef(by_preference)) {
    const unsigned factor = possible_factor(subject, scheme, asked.factor);
    if (factor > 1 &&
        (scheme == coarsening::packed || draft(subject, scheme, factor).copies().can_interleave()))
      return plan_for(scheme, factor);
  }
  return {};
}

} // namespace

plan guess(kernel& subject) {
  if (subject.request.demand.factor != 0) return demanded_plan(subject, subject.request.demand);
  // A group that is narrower than the hardware would leave lanes idle.
  constexpr unsigned warp = 32;
  if (const unsigned size = group_size(subject); size != 0 && size < warp)
    if (const unsigned factor = possible_factor(subject, coarsening::packed, 2 * warp / size);
        factor > 1)
      return plan_for(coarsening::packed, factor);
  for (const coarsening scheme : by_preference) {
    unsigned factor = possible_factor(subject, scheme, subject.hints.max_coarsening);
    if (factor == 1) continue;
    draft trial(subject, scheme, factor);
    if (!trial.copies().can_interleave()) continue;
    const survey seen(subject, trial.copies());
    while (factor > 1 && (factor > useful_factor(subject, scheme, seen) ||
                          !keeps_occupancy(subject, scheme, factor, seen)))
      factor /= 2;
    if (factor > 1) return plan_for(scheme, factor);
  }
  return {};
}

} // namespace falx::jit::gpu::coarsen
