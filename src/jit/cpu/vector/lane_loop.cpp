// Before:  %old = atomicrmw add ptr %p, i32 1
// After:   for each set bit %lane of the mask
//            %results[%lane] = atomicrmw add ptr %addresses[%lane], i32 1
//
// This is what becomes of any instruction that has no vector form. A loop keeps the code small.
#include "jit/cpu/vector/widener.hpp"

namespace falx::jit::cpu {

using namespace llvm;

class widener::lane_loop {
public:
  lane_loop(widener& owner, Instruction& scalar)
      : owner_(owner), builder_(owner.builder_), scalar_(scalar) {}

  Value* run() {
    for (Value* operand : scalar_.operands()) spill(operand);
    Type* type = scalar_.getType();
    const bool wanted = !scalar_.use_empty();
    if (wanted) results_ = make_arrays(type);
    if (owner_.mask_.is_constant_full())
      visit_all();
    else
      visit_running();
    if (!wanted) return nullptr;

    Value* result = PoisonValue::get(owner_.wide_type(type));
    for (const auto [member, array] : enumerate(results_)) {
      Value* values =
          builder_.CreateAlignedLoad(array->getAllocatedType(), array, array->getAlign());
      values = builder_.CreateTrunc(values, owner_.wide_type(members_of(type)[member]));
      result = type->isStructTy() ? builder_.CreateInsertValue(result, values, member) : values;
    }
    return result;
  }

private:
  using arrays = SmallVector<AllocaInst*, 2>;

  static SmallVector<Type*, 2> members_of(Type* type) {
    return type->isStructTy() ? SmallVector<Type*, 2>(type->subtypes())
                              : SmallVector<Type*, 2>{type};
  }

  /// A vector of odd-sized integers is packed, so its elements have no addresses.
  arrays make_arrays(Type* type) {
    owner_.wide_type(type);
    arrays made;
    for (Type* member : members_of(type)) {
      if (member->isIntegerTy())
        member = builder_.getIntNTy(PowerOf2Ceil(std::max(8U, member->getIntegerBitWidth())));
      made.push_back(owner_.temporary(owner_.wide_type(member)));
    }
    return made;
  }

  /// An address is cheaper to work out for one lane than to store for all.
  bool is_rebuilt(Value* value) const {
    return isa<GetElementPtrInst, SExtInst, ZExtInst>(value) &&
           !owner_.shapes_.of(value).is_linear();
  }

  void spill(Value* value) {
    if (owner_.shapes_.of(value).is_linear() || spilled_.contains(value)) return;
    if (is_rebuilt(value)) {
      for (Value* operand : cast<Instruction>(value)->operands()) spill(operand);
      return;
    }
    Value* all = owner_.vector_of(value);
    const arrays& made = spilled_[value] = make_arrays(value->getType());
    for (const auto [member, array] : enumerate(made)) {
      Value* values = all->getType()->isStructTy() ? builder_.CreateExtractValue(all, member) : all;
      builder_.CreateAlignedStore(builder_.CreateZExt(values, array->getAllocatedType()), array,
                                  array->getAlign());
    }
  }

  Value* element(AllocaInst* array, Value* lane) {
    return builder_.CreateInBoundsGEP(array->getAllocatedType()->getScalarType(), array, lane);
  }

  Value* at_lane(Value* value, Value* lane) {
    const spmd::shape shape = owner_.shapes_.of(value);
    if (shape.is_uniform()) return owner_.base_of(value);
    if (shape.is_linear()) return owner_.advance(owner_.base_of(value), shape.stride, lane);
    if (is_rebuilt(value)) return copy_for(*cast<Instruction>(value), lane);
    Type* type = value->getType();
    Value* result = PoisonValue::get(type);
    for (const auto [member, array] : enumerate(spilled_.at(value))) {
      Value* one =
          builder_.CreateLoad(array->getAllocatedType()->getScalarType(), element(array, lane));
      one = builder_.CreateTrunc(one, members_of(type)[member]);
      result = type->isStructTy() ? builder_.CreateInsertValue(result, one, member) : one;
    }
    return result;
  }

  Value* copy_for(Instruction& original, Value* lane) {
    Instruction* copy = original.clone();
    for (Use& operand : copy->operands()) operand = at_lane(operand, lane);
    return builder_.Insert(copy);
  }

  void visit(Value* lane) {
    Value* result = copy_for(scalar_, lane);
    for (const auto [member, array] : enumerate(results_)) {
      Value* one =
          result->getType()->isStructTy() ? builder_.CreateExtractValue(result, member) : result;
      builder_.CreateStore(builder_.CreateZExt(one, array->getAllocatedType()->getScalarType()),
                           element(array, lane));
    }
  }

  /// Repeats `body`, which gives the next state, until the state is `end`.
  void repeat(Value* start, std::uint64_t end, function_ref<Value*(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* head = BasicBlock::Create(builder_.getContext(), "lane", before->getParent());
    BasicBlock* after = BasicBlock::Create(builder_.getContext(), "lanes", before->getParent());
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    PHINode* state = builder_.CreatePHI(start->getType(), 2);
    Value* next = body(state);
    state->addIncoming(start, before);
    state->addIncoming(next, head);
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, builder_.getInt64(end)), after, head);
    builder_.SetInsertPoint(after);
  }

  void visit_all() {
    // A store, or an atomic on local memory, takes a cycle or two, so the loop itself would count.
    const bool is_cheap =
        isa<StoreInst>(scalar_) || getAtomicSyncScopeID(&scalar_) == SyncScope::SingleThread;
    const unsigned at_once = is_cheap ? std::min(owner_.lanes_, 8U) : 1;
    repeat(builder_.getInt64(0), owner_.lanes_, [&](Value* first) {
      for (unsigned next = 0; next < at_once; ++next)
        visit(builder_.CreateNUWAdd(first, builder_.getInt64(next)));
      return builder_.CreateNUWAdd(first, builder_.getInt64(at_once));
    });
  }

  void visit_running() {
    Value* running = builder_.CreateZExt(owner_.bits_of(owner_.mask_.lanes), builder_.getInt64Ty());
    repeat(running, 0, [&](Value* left) {
      visit(builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue()));
      return builder_.CreateAnd(left, builder_.CreateSub(left, builder_.getInt64(1)));
    });
  }

  widener& owner_;
  IRBuilder<>& builder_;
  Instruction& scalar_;
  DenseMap<const Value*, arrays> spilled_;
  arrays results_;
};

Value* widener::each_lane(Instruction& scalar) { return lane_loop(*this, scalar).run(); }

} // namespace falx::jit::cpu
