// What a kernel must be like to be coarsened. draft.cpp and copies.cpp show the before and after.
#include "jit/gpu/coarsen/coarsen.hpp"

#include "abi/group_size.hpp"
#include "abi/launch.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/passes.hpp"
#include "jit/gpu/coarsen/draft.hpp"
#include "support/log.hpp"

#include <llvm/IR/Instructions.h>

#include <bit>

namespace falx::jit::gpu::coarsen {
namespace {

constexpr unsigned greatest_body = 1500;

/// Where the model never coarsens, the size of the local accessors is no fact.
bool is_eligible(const kernel& subject, coarsening scheme) {
  const abi::shape_facts& shape = subject.facts.shape;
  return subject.model.gpu->greatest_coarsening > 1 && shape.narrow && !shape.folded_grid &&
         !subject.traits.reports &&
         (scheme == coarsening::packed || subject.body->getInstructionCount() <= greatest_body) &&
         !may_wait_for_others(subject);
}

bool can_launch(const kernel& subject, coarsening scheme, unsigned factor) {
  const auto& size = subject.facts.shape.local_size;
  const bool has_groups = subject.kind == image::kind::nd_range && group_size(subject) != 0;
  const std::uint32_t accessors = subject.facts.shape.local_bytes;
  switch (scheme) {
  case coarsening::none: return false;
  case coarsening::packed:
    if (size[0] != subject.traits.sub_group_size || group_size(subject) != size[0] ||
        factor * size[0] > subject.model.gpu->range_block)
      return false;
    [[fallthrough]];
  case coarsening::groups:
    return has_groups &&
           factor * local_bytes(subject) <= subject.model.gpu->local_bytes_per_block &&
           abi::granted_local_bytes(accessors, group_size(subject)) == accessors;
  case coarsening::items:
    return has_groups && size[outermost_axis(size)] % factor == 0 &&
           group_size(subject) % (factor * subject.traits.sub_group_size) == 0;
  case coarsening::rows: return subject.kind == image::kind::range && subject.image.dimensions > 1;
  default: return subject.kind == image::kind::range;
  }
}

} // namespace

std::uint32_t local_stride(std::uint32_t bytes) { return llvm::alignTo(bytes, abi::max_alignment); }

unsigned group_size(const kernel& subject) {
  const auto& size = subject.facts.shape.local_size;
  return size[0] * size[1] * size[2];
}

unsigned local_bytes(const kernel& subject) {
  return local_stride(subject.facts.shape.local_bytes) +
         local_stride(subject.traits.static_local_bytes);
}

unsigned possible_factor(const kernel& subject, coarsening scheme, unsigned most) {
  unsigned factor = std::bit_floor(std::clamp(most, 1U, greatest_coarsening_factor));
  while (factor > 1 && !can_launch(subject, scheme, factor)) factor /= 2;
  return factor > 1 && is_eligible(subject, scheme) ? factor : 1;
}

void apply(kernel& subject) {
  const coarsening scheme = std::exchange(subject.plan.scheme, coarsening::none);
  const unsigned factor = possible_factor(subject, scheme, std::exchange(subject.plan.factor, 1));
  if (factor == 1) return;
  if (scheme == coarsening::packed) {
    forget_analyses(subject);
    pack_groups(subject, factor);
  } else {
    draft chosen(subject, scheme, factor);
    if (!chosen.copies().can_interleave()) return;
    forget_analyses(subject);
    chosen.commit();
  }
  subject.plan.scheme = scheme;
  subject.plan.factor = factor;
  log::note(log::topic::jit, subject.image.display_name,
            " is coarsened: ", coarsening_names[static_cast<std::size_t>(scheme)], ':', factor);
}

} // namespace falx::jit::gpu::coarsen
