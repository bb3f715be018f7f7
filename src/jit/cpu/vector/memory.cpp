// Before:  %v = load float, ptr %p
// After:   stride 4:        load <8 x float>, ptr %p0
//          stride 8 to 32:  wide loads, which neighbouring fields share, and a shuffle
//          otherwise:       a piece of a record, a table, segments, a window, a probe, or a gather
//
// A guarded address takes the first two ways only when its guard holds.
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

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

bool widener::can_mask(const Instruction& access) const {
  return model_.has_masks || (model_.masks_words && size_of(access) >= 4);
}

Value* widener::fits_in_page(Value* first, std::uint64_t bytes) {
  Value* within_page = builder_.CreateAnd(builder_.CreatePtrToInt(first, builder_.getInt64Ty()),
                                          model_.page_bytes - 1);
  return builder_.CreateICmpULE(within_page, builder_.getInt64(model_.page_bytes - bytes));
}

Value* widener::element_at(Instruction& access, std::int64_t index) {
  return builder_.CreateGEP(getLoadStoreType(&access), base_of(getLoadStorePointerOperand(&access)),
                            builder_.getInt64(index));
}

// Where the guard fails, the wrong lines do no harm.
void widener::widen_prefetch(Instruction& request) {
  const spmd::shape address = shapes_.of(request.getOperand(0));
  if (address.is_varying() || address.stride > model_.cache_line_bytes) return;
  for (std::int64_t done = 0; done < address.stride * lanes_; done += model_.cache_line_bytes) {
    Instruction* copy = request.clone();
    copy->setOperand(
        0, builder_.CreatePtrAdd(base_of(request.getOperand(0)), builder_.getInt64(done)));
    builder_.Insert(copy);
  }
}

Value* widener::widen_load(LoadInst& load) {
  if (!has_vector_form(load)) return each_lane(load);
  if (const record_piece* piece = records_.of(load)) return load_from_piece(load, *piece);
  if (const std::optional<byte_table> table = byte_table_of(load, shapes_, model_, lanes_))
    return look_up(*table, [&] { return each_lane(load); });
  const bool windowed = suits_window(load);
  const auto gathered = [&] { return gather(load); };
  if (suits_segments(load)) return by_segments(load, gathered);
  const auto irregular = [&] { return windowed ? through_window(load, gathered) : gather(load); };
  if (const field_group* group = fields_.of(load)) {
    Value* guard = guard_of(getLoadStorePointerOperand(group->members[0].access));
    return choose(
        builder_.CreateAnd(guard, mask_.full), [&] { return load_field(load, *group); }, irregular);
  }
  Value* pointer = load.getPointerOperand();
  if (const std::int64_t step = step_of(load, shapes_).value_or(2); step >= -1 && step <= 1)
    return load_if_adjacent(load, {base_of(pointer), guard_of(pointer)}, step, irregular);
  const std::optional<adjacency> found = windowed ? std::nullopt : probe(load);
  return found ? load_if_adjacent(load, *found, 1, gathered) : irregular();
}

Value* widener::load_if_adjacent(LoadInst& load, const adjacency& place, std::int64_t step,
                                 emitter otherwise) {
  if (step == 0) {
    const auto once = [&] {
      return splat(
          like(load, builder_.CreateAlignedLoad(load.getType(), place.first, load.getAlign())));
    };
    return choose(place.holds, once, otherwise);
  }
  Value* lowest = builder_.CreateGEP(load.getType(), place.first,
                                     builder_.getInt64(step < 0 ? 1 - std::int64_t{lanes_} : 0));
  const bool all_valid = mask_.is_constant_full() || is_marked(load, hint::local) ||
                         (step == 1 && is_marked(load, hint::lane_slot));
  Value* direct = place.holds;
  if (!all_valid && !can_mask(load)) {
    // What shares a page with a running lane can be read.
    Value* fits = fits_in_page(lowest, lanes_ * size_of(load));
    direct = builder_.CreateLogicalAnd(direct, builder_.CreateLogicalOr(mask_.full, fits));
  }

  const auto in_order = [&](Value* all) {
    return step < 0 ? builder_.CreateVectorReverse(all) : all;
  };
  const auto at_once = [&] {
    Type* type = wide_type(load.getType());
    const Align alignment = element_alignment(load);
    if (all_valid || !can_mask(load))
      return in_order(like(load, builder_.CreateAlignedLoad(type, lowest, alignment)));
    return in_order(
        like(load, builder_.CreateMaskedLoad(type, lowest, alignment, in_order(mask_.lanes))));
  };
  return choose(direct, at_once, otherwise);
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
  const bool in_hardware = model_.has_gathers && size_of(load) >= 4;
  // A guarded access seldom comes here, and so gets the shortest code.
  const bool is_rare = shapes_.of(load.getPointerOperand()).guarded;
  if (!is_rare && (request_.plan.loads_by_lane || (!in_hardware && mask_.is_constant_full())))
    return load_by_lane(load);
  // Without the instruction, LLVM would give each lane a branch of its own.
  if (!in_hardware) return each_lane(load);
  return like(load, builder_.CreateMaskedGather(wide_type(load.getType()),
                                                vector_of(load.getPointerOperand()),
                                                load.getAlign(), mask_.lanes));
}

void widener::widen_store(StoreInst& store) {
  Value* pointer = store.getPointerOperand();
  const spmd::shape address = shapes_.of(pointer);
  const auto scattered = [&] { return scatter(store); };
  const std::int64_t step = step_of(store, shapes_).value_or(0);
  if (address.is_uniform() && store.isSimple() &&
      (has_vector_form(store) || shapes_.of(store.getValueOperand()).is_uniform())) {
    like(store, builder_.CreateAlignedStore(last_of(store.getValueOperand()), base_of(pointer),
                                            store.getAlign()));
  } else if (const field_group* group = fields_.of(store)) {
    if (group->members.back().access == &store) store_fields(*group);
  } else if (const record_piece* piece = records_.of(store)) {
    if (piece->members.back().access == &store) store_piece(*piece);
  } else if (step == 1 || step == -1) {
    choose(
        guard_of(pointer), [&] { return store_adjacent(store, base_of(pointer), step < 0); },
        [&] { return suits_window(store) ? through_window(store, scattered) : scatter(store); });
  } else if (suits_segments(store)) {
    by_segments(store, scattered);
  } else if (suits_window(store)) {
    through_window(store, scattered);
  } else if (const std::optional<adjacency> found = probe(store)) {
    choose(found->holds, [&] { return store_adjacent(store, found->first, false); }, scattered);
  } else {
    scatter(store);
  }
}

Value* widener::scatter(StoreInst& store) {
  Value* pointer = store.getPointerOperand();
  if (!has_vector_form(store) || !mask_.is_constant_full() || !shapes_.of(pointer).is_varying())
    return each_lane(store);
  like(store, builder_.CreateMaskedScatter(vector_of(store.getValueOperand()), vector_of(pointer),
                                           store.getAlign(), mask_.lanes));
  return nullptr;
}

Value* widener::store_adjacent(StoreInst& store, Value* first, bool reversed) {
  const auto in_order = [&](Value* all) {
    return reversed ? builder_.CreateVectorReverse(all) : all;
  };
  Value* values = in_order(vector_of(store.getValueOperand()));
  Value* lowest = builder_.CreateGEP(getLoadStoreType(&store), first,
                                     builder_.getInt64(reversed ? 1 - std::int64_t{lanes_} : 0));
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
    if (!is_marked(store, hint::streamed) || lanes_ * size_of(store) < model_.cache_line_bytes)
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
  if (is_marked(store, hint::lane_slot) && !reversed) {
    // A later load can take its value from a plain store at once, and from a masked one it cannot.
    values = blend(mask_.lanes, values,
                   builder_.CreateAlignedLoad(values->getType(), lowest, alignment));
    return plain();
  }
  if (is_marked(store, hint::local) && !model_.has_masks) {
    // What it writes back may be of any type and scope, so it carries no metadata.
    Value* old = builder_.CreateAlignedLoad(values->getType(), lowest, alignment);
    builder_.CreateAlignedStore(blend(in_order(mask_.lanes), values, old), lowest, alignment);
    return nullptr;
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
