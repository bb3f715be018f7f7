// The plans that are worth trying on a GPU, and the parts of one that change no code.
#include "jit/gpu/coarsen/coarsen.hpp"
#include "jit/gpu/passes.hpp"

namespace falx::jit::gpu {

std::vector<plan> rank_plans(kernel& subject) {
  std::vector<plan> ranked = coarsen::rank(subject);
  if (const unsigned usual = subject.model.gpu->unrolling; usual > 1 && has_waiting_loop(subject)) {
    plan longer = ranked.front();
    longer.unrolling = 2 * usual;
    ranked.push_back(longer);
  }
  return ranked;
}

// A launch decides whether to fold its grid before it knows the block. It counts on one that is at
// least 32 wide.
void fix_block(kernel& subject) {
  constexpr unsigned narrowest = 32;
  constexpr unsigned deepest = 64;
  const auto [x, y, z] = subject.plan.block;
  const unsigned dimensions = subject.image.dimensions;
  const bool fits = x >= narrowest && y >= 1 && z >= 1 && z <= deepest &&
                    std::uint64_t{x} * y * z <= subject.model.gpu->range_block &&
                    (dimensions > 1 || y == 1) && (dimensions > 2 || z == 1);
  if (fits && subject.image.kind == image::kind::range && subject.plan.factor == 1)
    subject.traits.local_size = subject.facts.shape.local_size = {x, y, z};
  else
    subject.plan.block = {};
}

} // namespace falx::jit::gpu
