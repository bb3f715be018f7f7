// Before:  %v = load float, ptr %p
// After:   stride 4:        load <8 x float>, ptr %p0
//          stride 8 to 16:  two wide loads and a shuffle
//          otherwise:       a gather
//
// A guarded address takes the first two ways only when its guard holds.
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr const char* lane_slot_kind = "falx.lane_slot";
constexpr std::int64_t widest_step = 4;

/// A vector of these is laid out as an array of them is.
bool is_element(Type* type, const DataLayout& layout) {
  return VectorType::isValidElementType(type) &&
         layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type) &&
         layout.getTypeAllocSize(type) <= 8;
}

/// The stride in elements, if that is whole.
std::optional<std::int64_t> step_of(const spmd::shape& address, const Instruction& access) {
  const auto size =
      std::int64_t(access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access)));
  if (address.is_varying() || address.stride % size != 0) return std::nullopt;
  return address.stride / size;
}

Instruction* like(const Instruction& scalar, Instruction* wide) {
  wide->copyMetadata(scalar,
                     {LLVMContext::MD_tbaa, LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  return wide;
}

} // namespace

void mark_lane_slot(Instruction& access) {
  access.setMetadata(lane_slot_kind, MDNode::get(access.getContext(), {}));
}

bool is_lane_slot(const Instruction& access) { return access.hasMetadata(lane_slot_kind); }

bool widener::can_mask(Type* element) const {
  const bool is_small = !element->isPointerTy() && element->getPrimitiveSizeInBits() < 32;
  return unit_.has_masks || (unit_.bits == 256 && !is_small);
}

Value* widener::widen_load(LoadInst& load) {
  if (load.use_empty() && load.isSimple()) return nullptr;
  if (!load.isSimple() || !is_element(load.getType(), load.getDataLayout())) return each_lane(load);
  Value* address = load.getPointerOperand();
  const std::optional<std::int64_t> step = step_of(shapes_.of(address), load);
  if (!step || *step < -1 || *step > widest_step) return gather(load);

  // A load with gaps reads nothing outside the first lane's element and the last's.
  Value* direct = guard_of(address);
  const bool any_mask =
      *step == 0 || (*step == 1 && is_lane_slot(load)) || (*step <= 1 && can_mask(load.getType()));
  if (!any_mask) direct = builder_.CreateAnd(direct, mask_.full);
  return choose(direct, [&] { return load_linear(load, *step); }, [&] { return gather(load); });
}

Value* widener::load_linear(LoadInst& load, std::int64_t step) {
  Type* element = load.getType();
  Value* base = base_of(load.getPointerOperand());
  const auto from = [&](std::int64_t index) {
    return builder_.CreateGEP(element, base, builder_.getInt64(index));
  };
  if (step == 0)
    return splat(like(load, builder_.CreateAlignedLoad(element, base, load.getAlign())));
  const Align alignment =
      commonAlignment(load.getAlign(), load.getDataLayout().getTypeAllocSize(element));

  if (step > 1) {
    const std::int64_t half = lanes_ / 2 * step;
    Type* type = FixedVectorType::get(element, half);
    SmallVector<int> picks;
    for (unsigned lane = 0; lane < lanes_; ++lane)
      picks.push_back(lane * step + (lane < lanes_ / 2 ? 0 : step - 1));
    Value* low = builder_.CreateAlignedLoad(type, base, alignment);
    Value* high = builder_.CreateAlignedLoad(type, from(half - (step - 1)), alignment);
    return builder_.CreateShuffleVector(low, high, picks);
  }

  const auto in_order = [&](Value* all) {
    return step < 0 ? builder_.CreateVectorReverse(all) : all;
  };
  Value* lowest = step < 0 ? from(1 - std::int64_t{lanes_}) : base;
  Type* type = wide_type(element);
  if (mask_.is_constant_full() || !can_mask(element) || (step == 1 && is_lane_slot(load)))
    return in_order(like(load, builder_.CreateAlignedLoad(type, lowest, alignment)));
  return in_order(
      like(load, builder_.CreateMaskedLoad(type, lowest, alignment, in_order(mask_.lanes))));
}

Value* widener::gather(LoadInst& load) {
  const bool in_hardware =
      unit_.has_gathers && load.getDataLayout().getTypeAllocSize(load.getType()) >= 4;
  const auto all_of = [&](Value* lanes) -> Value* {
    return like(load, builder_.CreateMaskedGather(wide_type(load.getType()),
                                                  vector_of(load.getPointerOperand()),
                                                  load.getAlign(), lanes));
  };
  if (in_hardware) return all_of(mask_.lanes);
  // LLVM would give each lane a branch of its own.
  const bool is_rare = !shapes_.of(load.getPointerOperand()).is_varying() &&
                       shapes_.of(load.getPointerOperand()).guarded;
  return mask_.is_constant_full() && !is_rare ? all_of(mask_.lanes) : each_lane(load);
}

void widener::widen_store(StoreInst& store) {
  Value* address = store.getPointerOperand();
  Value* value = store.getValueOperand();
  const spmd::shape shape = shapes_.of(address);
  if (store.isSimple() && shape.is_uniform() &&
      (shapes_.of(value).is_uniform() || is_element(value->getType(), store.getDataLayout()))) {
    Value* last_value = base_of(value);
    if (!shapes_.of(value).is_uniform()) {
      Value* idle =
          builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, bits_of(mask_.lanes), builder_.getTrue());
      Value* last = builder_.CreateSub(builder_.getIntN(lanes_, lanes_ - 1), idle);
      last = builder_.CreateZExt(last, builder_.getInt64Ty());
      last_value = shapes_.of(value).is_linear()
                       ? advance(base_of(value), shapes_.of(value).stride, last)
                       : builder_.CreateExtractElement(vector_of(value), last);
    }
    like(store, builder_.CreateAlignedStore(last_value, base_of(address), store.getAlign()));
    return;
  }
  if (!store.isSimple() || !is_element(value->getType(), store.getDataLayout())) {
    each_lane(store);
    return;
  }

  const std::int64_t step = step_of(shape, store).value_or(0);
  if (step != 1 && step != -1) return scatter(store);
  choose(
      guard_of(address), [&] { return store_adjacent(store, step < 0), nullptr; },
      [&] { return each_lane(store); });
}

void widener::store_adjacent(StoreInst& store, bool reversed) {
  Type* element = store.getValueOperand()->getType();
  const auto in_order = [&](Value* all) {
    return reversed ? builder_.CreateVectorReverse(all) : all;
  };
  Value* values = in_order(vector_of(store.getValueOperand()));
  Value* lowest = builder_.CreateGEP(element, base_of(store.getPointerOperand()),
                                     builder_.getInt64(reversed ? 1 - std::int64_t{lanes_} : 0));
  const Align alignment =
      commonAlignment(store.getAlign(), store.getDataLayout().getTypeAllocSize(element));

  const auto whole = [&]() -> Value* {
    like(store, builder_.CreateAlignedStore(values, lowest, alignment));
    return nullptr;
  };
  const auto masked = [&]() -> Value* {
    if (!can_mask(element)) return each_lane(store);
    like(store, builder_.CreateMaskedStore(values, lowest, alignment, in_order(mask_.lanes)));
    return nullptr;
  };
  if (mask_.is_constant_full()) {
    whole();
  } else if (unit_.has_masks) {
    masked();
  } else if (is_lane_slot(store) && !reversed) {
    values = blend(mask_.lanes, values,
                   builder_.CreateAlignedLoad(values->getType(), lowest, alignment));
    whole();
  } else {
    // AVX's masked store is many times slower than a plain one on some CPUs.
    choose(mask_.full, whole, masked);
  }
}

void widener::scatter(StoreInst& store) {
  const bool in_hardware = unit_.has_masks && store.getDataLayout().getTypeAllocSize(
                                                  store.getValueOperand()->getType()) >= 4;
  if (!in_hardware && !mask_.is_constant_full()) {
    each_lane(store);
    return;
  }
  Value* values = vector_of(store.getValueOperand());
  const spmd::shape shape = shapes_.of(store.getPointerOperand());
  if (!shape.is_linear() || !mask_.is_constant_full()) {
    like(store, builder_.CreateMaskedScatter(values, vector_of(store.getPointerOperand()),
                                             store.getAlign(), mask_.lanes));
    return;
  }
  for (unsigned lane = 0; lane < lanes_; ++lane)
    like(store, builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane),
                                            advance(base_of(store.getPointerOperand()),
                                                    shape.stride, builder_.getInt64(lane)),
                                            store.getAlign()));
}

} // namespace falx::jit::cpu
