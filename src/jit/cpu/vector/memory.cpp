// Before:  %v = load float, ptr %p
// After:   stride 4:        load <8 x float>, ptr %p0
//          stride 8 to 32:  wide loads, which neighbouring fields share, and a shuffle
//          otherwise:       a gather
//
// A guarded address takes the first two ways only when its guard holds.
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

const char* name_of(access_hint hint) {
  return hint == access_hint::lane_slot ? "falx.lane_slot" : "falx.streamed";
}

bool has(const Instruction& access, access_hint hint) { return access.hasMetadata(name_of(hint)); }

std::uint64_t size_of(const Instruction& access) {
  return access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
}

/// Lane 0 may be idle, and so its address less aligned than the access promises.
Align element_alignment(const Instruction& access) {
  return commonAlignment(getLoadStoreAlignment(&access), size_of(access));
}

Instruction* like(const Instruction& scalar, Instruction* wide) {
  wide->copyMetadata(scalar,
                     {LLVMContext::MD_tbaa, LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  return wide;
}

} // namespace

void mark(Instruction& access, access_hint hint) {
  access.setMetadata(name_of(hint), MDNode::get(access.getContext(), {}));
}

bool widener::can_mask(const Instruction& access) const {
  return model_.has_masks || (model_.masks_words && size_of(access) >= 4);
}

Value* widener::element_at(Instruction& access, std::int64_t index) {
  return builder_.CreateGEP(getLoadStoreType(&access), base_of(getLoadStorePointerOperand(&access)),
                            builder_.getInt64(index));
}

// Where the guard fails, the wrong lines do no harm.
void widener::widen_prefetch(Instruction& hint) {
  const spmd::shape address = shapes_.of(hint.getOperand(0));
  if (address.is_varying() || address.stride > model_.cache_line_bytes) return;
  for (std::int64_t done = 0; done < address.stride * lanes_; done += model_.cache_line_bytes) {
    Instruction* copy = hint.clone();
    copy->setOperand(0,
                     builder_.CreatePtrAdd(base_of(hint.getOperand(0)), builder_.getInt64(done)));
    builder_.Insert(copy);
  }
}

Value* widener::widen_load(LoadInst& load) {
  if (!has_vector_form(load)) return each_lane(load);
  const auto gathered = [&] { return gather(load); };
  if (const field_group* group = fields_.of(load)) {
    Value* guard = guard_of(getLoadStorePointerOperand(group->members[0].access));
    return choose(
        builder_.CreateAnd(guard, mask_.full), [&] { return load_field(load, *group); }, gathered);
  }
  const std::int64_t step = step_of(load, shapes_).value_or(2);
  if (step < -1 || step > 1) return gather(load);

  Value* direct = guard_of(load.getPointerOperand());
  const bool all_valid = step == 0 || (step == 1 && has(load, access_hint::lane_slot));
  if (!all_valid && !can_mask(load)) direct = builder_.CreateAnd(direct, mask_.full);
  const bool masked = !all_valid && can_mask(load) && !mask_.is_constant_full();
  return choose(direct, [&] { return load_adjacent(load, step, masked); }, gathered);
}

Value* widener::load_adjacent(LoadInst& load, std::int64_t step, bool masked) {
  Value* lowest = element_at(load, step < 0 ? 1 - std::int64_t{lanes_} : 0);
  if (step == 0)
    return splat(like(load, builder_.CreateAlignedLoad(load.getType(), lowest, load.getAlign())));
  const auto in_order = [&](Value* all) {
    return step < 0 ? builder_.CreateVectorReverse(all) : all;
  };
  Type* type = wide_type(load.getType());
  if (!masked)
    return in_order(like(load, builder_.CreateAlignedLoad(type, lowest, element_alignment(load))));
  return in_order(like(load, builder_.CreateMaskedLoad(type, lowest, element_alignment(load),
                                                       in_order(mask_.lanes))));
}

// Each member emits the same two loads, for LLVM to merge. They read nothing before the first
// lane's lowest field or after the last lane's highest.
Value* widener::load_field(LoadInst& load, const field_group& group) {
  Instruction& first = *group.members[0].access;
  const int step = *step_of(load, shapes_);
  const int half = lanes_ / 2 * step;
  const int unread = step - 1 - (group.highest - group.lowest);
  Type* type = FixedVectorType::get(load.getType(), half);
  Value* low =
      builder_.CreateAlignedLoad(type, element_at(first, group.lowest), element_alignment(first));
  Value* high = builder_.CreateAlignedLoad(type, element_at(first, group.lowest + half - unread),
                                           element_alignment(first));
  SmallVector<int> picks;
  for (unsigned lane = 0; lane < lanes_; ++lane)
    picks.push_back(lane * step + group.index_of(load) - group.lowest +
                    (lane < lanes_ / 2 ? 0 : unread));
  return builder_.CreateShuffleVector(low, high, picks);
}

Value* widener::gather(LoadInst& load) {
  // Without the instruction, LLVM would give each lane a branch of its own.
  const bool in_hardware = model_.has_gathers && size_of(load) >= 4;
  if (!in_hardware && (!mask_.is_constant_full() || shapes_.of(load.getPointerOperand()).guarded))
    return each_lane(load);
  return like(load, builder_.CreateMaskedGather(wide_type(load.getType()),
                                                vector_of(load.getPointerOperand()),
                                                load.getAlign(), mask_.lanes));
}

void widener::widen_store(StoreInst& store) {
  const spmd::shape address = shapes_.of(store.getPointerOperand());
  const std::int64_t step = step_of(store, shapes_).value_or(0);
  if (address.is_uniform() && store.isSimple() &&
      (has_vector_form(store) || shapes_.of(store.getValueOperand()).is_uniform())) {
    like(store, builder_.CreateAlignedStore(last_of(store.getValueOperand()),
                                            base_of(store.getPointerOperand()), store.getAlign()));
  } else if (const field_group* group = fields_.of(store)) {
    if (group->members.back().access == &store) store_fields(*group);
  } else if (step == 1 || step == -1) {
    choose(
        guard_of(store.getPointerOperand()), [&] { return store_adjacent(store, step < 0); },
        [&] { return each_lane(store); });
  } else if (has_vector_form(store) && mask_.is_constant_full() && address.is_varying()) {
    like(store, builder_.CreateMaskedScatter(vector_of(store.getValueOperand()),
                                             vector_of(store.getPointerOperand()), store.getAlign(),
                                             mask_.lanes));
  } else {
    each_lane(store);
  }
}

Value* widener::store_adjacent(StoreInst& store, bool reversed) {
  const auto in_order = [&](Value* all) {
    return reversed ? builder_.CreateVectorReverse(all) : all;
  };
  Value* values = in_order(vector_of(store.getValueOperand()));
  Value* lowest = element_at(store, reversed ? 1 - std::int64_t{lanes_} : 0);
  const Align alignment = element_alignment(store);

  const auto plain = [&]() -> Value* {
    like(store, builder_.CreateAlignedStore(values, lowest, alignment));
    return nullptr;
  };
  const auto streamed = [&]() -> Value* {
    like(store, builder_.CreateAlignedStore(values, lowest, Align(model_.cache_line_bytes)))
        ->setMetadata(
            LLVMContext::MD_nontemporal,
            MDNode::get(store.getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
    return nullptr;
  };
  const auto whole = [&] {
    if (!has(store, access_hint::streamed) || lanes_ * size_of(store) < model_.cache_line_bytes)
      return plain();
    Value* within_line = builder_.CreateAnd(builder_.CreatePtrToInt(lowest, builder_.getInt64Ty()),
                                            model_.cache_line_bytes - 1);
    return choose(builder_.CreateIsNull(within_line), streamed, plain);
  };
  const auto masked = [&]() -> Value* {
    if (!can_mask(store)) return each_lane(store);
    like(store, builder_.CreateMaskedStore(values, lowest, alignment, in_order(mask_.lanes)));
    return nullptr;
  };

  if (mask_.is_constant_full()) return whole();
  if (has(store, access_hint::lane_slot) && !reversed) {
    // A later load can take its value from a plain store at once, and from a masked one it cannot.
    values = blend(mask_.lanes, values,
                   builder_.CreateAlignedLoad(values->getType(), lowest, alignment));
    return plain();
  }
  // AVX's masked store is many times slower than a plain one on some CPUs.
  return model_.has_masks ? masked() : choose(mask_.full, whole, masked);
}

void widener::store_fields(const field_group& group) {
  Instruction& first = *group.members[0].access;
  const auto interleaved = [&]() -> Value* {
    Type* words = wide_type(builder_.getIntNTy(8 * size_of(first)));
    SmallVector<Value*> fields(group.members.size());
    for (const auto& [access, index] : group.members)
      fields[index - group.lowest] =
          builder_.CreateBitOrPointerCast(vector_of(access->getOperand(0)), words);
    Value* all = builder_.CreateShuffleVector(concatenateVectors(builder_, fields),
                                              createInterleaveMask(lanes_, fields.size()));
    builder_.CreateAlignedStore(all, element_at(first, group.lowest), element_alignment(first));
    return nullptr;
  };
  const auto one_by_one = [&]() -> Value* {
    for (const field_group::member& each : group.members) each_lane(*each.access);
    return nullptr;
  };
  choose(builder_.CreateAnd(guard_of(getLoadStorePointerOperand(&first)), mask_.full), interleaved,
         one_by_one);
}

} // namespace falx::jit::cpu
