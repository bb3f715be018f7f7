// Before:  %v = load float, ptr (%row + clamp(%x + %dx, 0, %last))
// After:   %i = clamp(%x + %dx, 0, %last) - <0, 1, 2, ...>
//          if all running lanes have the same %i:  load <8 x float>, ptr (%row + %i)
//          else:                                   a gather
#include "jit/cpu/vector/address_paths.hpp"
#include "jit/cpu/vector/widener.hpp"

namespace falx::jit::cpu {

using namespace llvm;

std::optional<widener::adjacency> widener::probe(Instruction& access) {
  const auto path = request_.probes ? path_if_often_adjacent(access, shapes_) : std::nullopt;
  if (!path) return std::nullopt;

  Value* all = builder_.CreateFreeze(vector_of(path->source));
  Constant* back = steps(path->source->getType(), -path->step);
  all = all->getType()->isPtrOrPtrVectorTy() ? builder_.CreatePtrAdd(all, back)
                                             : builder_.CreateAdd(all, back);
  // As in last_of, the index must be in range even where no lane runs.
  Value* running =
      builder_.CreateOr(builder_.CreateFreeze(bits_of(mask_.lanes)), APInt::getSignMask(lanes_));
  Value* lane = mask_.is_constant_full()
                    ? builder_.getInt64(0)
                    : builder_.CreateBinaryIntrinsic(Intrinsic::cttz, running, builder_.getTrue());
  Value* first = builder_.CreateExtractElement(all, lane);
  Value* holds = builder_.CreateIsNull(
      bits_of(builder_.CreateLogicalAnd(mask_.lanes, builder_.CreateICmpNE(all, splat(first)))));

  for (const Use* inner : reverse(path->uses)) {
    const auto& user = *cast<Instruction>(inner->getUser());
    if (isa<CastInst>(user)) {
      Value* last = advance(first, path->step, builder_.getInt64(lanes_ - 1));
      holds = builder_.CreateAnd(
          holds, builder_.CreateICmp(isa<SExtInst>(user) ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
                                     first, last));
    }
    SmallVector<Value*, 2> operands;
    for (const Use& each : user.operands())
      operands.push_back(&each == inner ? first : base_of(each));
    first = for_idle_lane(user, operands);
  }
  return adjacency{first, holds};
}

} // namespace falx::jit::cpu
