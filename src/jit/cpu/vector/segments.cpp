// A vector that spans several rows of its group, as a sub-group of 32 does in a group 16 wide. Its
// addresses have no stride, but those of each row's segment have.
//
// Before:  %v = load float, ptr (%image + 4 * (%y * %pitch + %x))
// After:   %low = load <16 x float>, ptr (lane 0's address)
//          %high = load <16 x float>, ptr (lane 16's address)
#include "jit/cpu/vector/parts.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

class widener::segmented {
public:
  segmented(widener& owner, Instruction& access)
      : owner_(owner), builder_(owner.builder_), access_(access),
        width_(owner.request_.segment_lanes),
        type_(FixedVectorType::get(getLoadStoreType(&access), width_)), holds_(builder_.getTrue()) {
  }

  Value* run(emitter otherwise) {
    const firsts addresses = firsts_of(getLoadStorePointerOperand(&access_));
    const bool is_shared = stride_of(getLoadStorePointerOperand(&access_)) == 0;
    is_masked_ =
        !is_shared && !owner_.mask_.is_constant_full() &&
        (!is_marked(access_, hint::local) || (isa<StoreInst>(access_) && owner_.model_.has_masks));
    if (is_masked_ && !owner_.can_mask(access_)) {
      holds_ = builder_.CreateAnd(holds_, owner_.mask_.full);
      is_masked_ = false;
    }
    const auto by_segments = [&]() -> Value* {
      SmallVector<Value*> parts;
      for (const auto [index, address] : enumerate(addresses))
        parts.push_back(isa<StoreInst>(access_) ? store(index, address)
                                                : load(index, address, is_shared));
      return isa<StoreInst>(access_) ? nullptr : concatenateVectors(builder_, parts);
    };
    return owner_.choose(holds_, by_segments, otherwise);
  }

private:
  /// A value as each segment's first lane has it, whether or not that runs.
  using firsts = SmallVector<Value*, 4>;

  std::int64_t stride_of(const Value* value) const {
    return owner_.segment_shapes_->of(value).stride;
  }

  /// Whether its operands' strides give it its own, so long as no extension wraps.
  bool is_recomputed(const Instruction& step) const {
    if (!isa<GetElementPtrInst, BinaryOperator, CastInst>(step) ||
        !isSafeToSpeculativelyExecute(&step))
      return false;
    return isa<CastInst>(step) || spmd::wrap_check_of(step) == spmd::wrap_check::none ||
           !owner_.segment_shapes_->of(&step).guarded;
  }

  firsts firsts_of(Value* value) {
    if (const auto known = known_.find(value); known != known_.end()) return known->second;
    const spmd::shape form = owner_.shapes_.of(value);
    firsts made;
    if (form.is_linear())
      for (unsigned lane = 0; lane < owner_.lanes_; lane += width_)
        made.push_back(owner_.lane_of(value, lane));
    else
      made = is_recomputed(*cast<Instruction>(value)) ? recompute(*cast<Instruction>(value))
                                                      : extract(value);
    return known_[value] = made;
  }

  firsts recompute(Instruction& step) {
    SmallVector<firsts, 2> operands;
    for (Value* operand : step.operands()) operands.push_back(firsts_of(operand));
    firsts made;
    for (unsigned index = 0; index < owner_.lanes_ / width_; ++index) {
      const auto own = map_to_vector(operands, [&](const firsts& each) { return each[index]; });
      made.push_back(builder_.CreateFreeze(owner_.for_idle_lane(step, own)));
      const std::int64_t stride = stride_of(step.getOperand(0));
      if (!isa<SExtInst, ZExtInst>(step) || stride == 0) continue;
      Value* last = owner_.advance(own[0], stride, builder_.getInt64(width_ - 1));
      holds_ = builder_.CreateAnd(holds_,
                                  builder_.CreateFreeze(builder_.CreateICmp(
                                      isa<SExtInst>(step) ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
                                      stride > 0 ? own[0] : last, stride > 0 ? last : own[0])));
    }
    return made;
  }

  /// An idle lane may hold anything, so the running lanes are checked against it.
  firsts extract(Value* value) {
    Value* all = builder_.CreateFreeze(owner_.vector_of(value));
    SmallVector<int> leaders;
    SmallVector<int> places;
    firsts made;
    for (unsigned lane = 0; lane < owner_.lanes_; ++lane) {
      leaders.push_back(lane - lane % width_);
      places.push_back(lane % width_);
      if (lane % width_ == 0) made.push_back(builder_.CreateExtractElement(all, lane));
    }
    Value* expected = builder_.CreateShuffleVector(all, leaders);
    if (!value->getType()->isIntOrPtrTy()) {
      holds_ = builder_.getFalse();
      return made;
    }
    Value* steps =
        builder_.CreateShuffleVector(owner_.steps(value->getType(), stride_of(value)), places);
    expected = value->getType()->isPointerTy() ? builder_.CreatePtrAdd(expected, steps)
                                               : builder_.CreateAdd(expected, steps);
    Value* astray =
        builder_.CreateLogicalAnd(owner_.mask_.lanes, builder_.CreateICmpNE(all, expected));
    holds_ = builder_.CreateAnd(holds_, builder_.CreateIsNull(owner_.bits_of(astray)));
    return made;
  }

  Value* segment_of(Value* all, unsigned index) {
    return part_of(builder_, all, index * width_, width_);
  }

  /// For an access with no mask.
  Value* unless_idle(unsigned index, Value* address) {
    if (owner_.mask_.is_constant_full()) return address;
    return builder_.CreateSelect(builder_.CreateOrReduce(segment_of(owner_.mask_.lanes, index)),
                                 address, owner_.temporary(type_));
  }

  Value* load(unsigned index, Value* address, bool is_shared) {
    if (is_masked_)
      return builder_.CreateMaskedLoad(type_, address, Align(1),
                                       segment_of(owner_.mask_.lanes, index));
    Value* loaded = builder_.CreateAlignedLoad(is_shared ? access_.getType() : type_,
                                               unless_idle(index, address), Align(1));
    return is_shared ? builder_.CreateVectorSplat(width_, loaded) : loaded;
  }

  Value* store(unsigned index, Value* address) {
    Value* values = segment_of(owner_.vector_of(access_.getOperand(0)), index);
    Value* running = segment_of(owner_.mask_.lanes, index);
    const auto plain = [&]() -> Value* {
      builder_.CreateAlignedStore(values, address, Align(1));
      return nullptr;
    };
    const auto masked = [&]() -> Value* {
      builder_.CreateMaskedStore(values, address, Align(1), running);
      return nullptr;
    };
    if (is_masked_)
      return owner_.model_.has_masks ? masked() : owner_.choose(owner_.mask_.full, plain, masked);
    if (is_marked(access_, hint::local) && !owner_.mask_.is_constant_full()) {
      address = unless_idle(index, address);
      values = builder_.CreateSelect(running, values,
                                     builder_.CreateAlignedLoad(type_, address, Align(1)));
    }
    return plain();
  }

  widener& owner_;
  IRBuilder<>& builder_;
  Instruction& access_;
  unsigned width_;
  /// A segment's elements.
  Type* type_;
  /// Whether the running lanes' addresses have their stride this time.
  Value* holds_;
  bool is_masked_ = false;
  DenseMap<const Value*, firsts> known_;
};

bool widener::suits_segments(const Instruction& access) const {
  if (!segment_shapes_ || !shapes_.of(getLoadStorePointerOperand(&access)).is_varying())
    return false;
  const std::optional<std::int64_t> step = step_of(access, *segment_shapes_);
  return step == 1 || (step == 0 && isa<LoadInst>(access));
}

Value* widener::by_segments(Instruction& access, emitter otherwise) {
  return segmented(*this, access).run(otherwise);
}

} // namespace falx::jit::cpu
