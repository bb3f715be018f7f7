// Where masks have no registers of their own, LLVM packs one that leaves its block, or that spans
// several registers, and unpacks it at each use. So each becomes a part for each register, which
// passes between blocks as a whole vector.
//
// Before:  %m = icmp <16 x i32> %a, %b     After:  %m0 = icmp <8 x i32> %a0, %b0      ; and %m1
//          br label %next                          %w0 = sext %m0 to <8 x i32>
//        next:                                     br label %next
//          select %m, %x, %y                     next:
//                                                  select (icmp slt %w0, 0), %x0, %y0
#include "jit/cpu/passes.hpp"
#include "jit/cpu/vector/parts.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

class mask_splitter {
public:
  mask_splitter(Function& function, unsigned lanes, unsigned vector_bits)
      : function_(function), builder_(function.getContext()), lanes_(lanes) {
    const unsigned bits = commonest_bits();
    width_ = std::min(lanes, vector_bits / bits);
    wide_type_ = FixedVectorType::get(builder_.getIntNTy(bits), width_);
  }

  void run() {
    SmallVector<Instruction*> steps;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      append_range(steps, make_pointer_range(*block));
    for (Instruction* step : steps) {
      builder_.SetInsertPoint(step);
      if (is_mask(step)) define(*step);
      if (any_of(step->operand_values(), [&](Value* each) { return is_mask(each); }) &&
          !has_parted_form(*step))
        rewrite_user(*step);
    }
    for (Instruction* step : steps)
      if (auto* phi = dyn_cast<PHINode>(step); phi && is_mask(phi)) fill(*phi);
    for (Instruction* store : replaced_stores_) store->eraseFromParent();
  }

private:
  using parts = SmallVector<Value*, 4>;

  bool is_mask(const Value* value) const {
    const auto* type = dyn_cast<FixedVectorType>(value->getType());
    return type && type->getNumElements() == lanes_ && type->getElementType()->isIntegerTy(1);
  }

  /// Of the elements that masks choose between.
  unsigned commonest_bits() const {
    std::map<unsigned, unsigned> counts{{32, 1}};
    for (const Instruction& step : instructions(function_)) {
      if (none_of(step.operand_values(), [&](const Value* each) { return is_mask(each); }))
        continue;
      const Value* data = step.getType()->isVoidTy() ? step.getOperand(0) : &step;
      const unsigned bits = data->getType()->getScalarSizeInBits();
      if (isa<SelectInst, CallInst>(step) && is_contained({8U, 16U, 32U, 64U}, bits))
        ++counts[bits];
    }
    return std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second)->first;
  }

  bool has_parted_form(const Instruction& step) const {
    return is_mask(&step) && isa<PHINode, CmpInst, BinaryOperator, SelectInst, FreezeInst>(step);
  }

  template <class Make> parts for_each_part(const Make& make) {
    parts made;
    for (unsigned index = 0; index < lanes_ / width_; ++index) made.push_back(make(index));
    return made;
  }

  Value* piece(Value* whole, unsigned index) {
    if (width_ == lanes_ || !whole->getType()->isVectorTy()) return whole;
    return part_of(builder_, whole, index * width_, width_);
  }

  /// Of any operand, as the builder's block is to see it.
  Value* part(Value* operand, unsigned index) {
    auto* source = dyn_cast<Instruction>(operand);
    if (!source || !is_mask(source)) return piece(operand, index);
    parts& here = narrow_[{source, builder_.GetInsertBlock()}];
    if (here.empty())
      here = for_each_part(
          [&](unsigned each) { return builder_.CreateIsNeg(wide_.at(source)[each]); });
    return here[index];
  }

  Value* copy_for_part(Instruction& step, unsigned index) {
    Instruction* copy = step.clone();
    copy->mutateType(FixedVectorType::get(step.getType()->getScalarType(), width_));
    for (Use& operand : copy->operands()) operand = part(operand, index);
    return builder_.Insert(copy);
  }

  void define(Instruction& mask) {
    if (auto* phi = dyn_cast<PHINode>(&mask)) {
      wide_[phi] = for_each_part(
          [&](unsigned) { return builder_.CreatePHI(wide_type_, phi->getNumIncomingValues()); });
      return;
    }
    const IRBuilderBase::InsertPointGuard place(builder_);
    builder_.SetInsertPoint(mask.getNextNode());
    const parts made = for_each_part([&](unsigned index) {
      return has_parted_form(mask) ? copy_for_part(mask, index) : piece(&mask, index);
    });
    narrow_[{&mask, mask.getParent()}] = made;
    wide_[&mask] =
        for_each_part([&](unsigned index) { return builder_.CreateSExt(made[index], wide_type_); });
  }

  void fill(PHINode& phi) {
    for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks()))
      for (const auto [index, each] : enumerate(wide_.at(&phi))) {
        builder_.SetInsertPoint(from->getTerminator());
        cast<PHINode>(each)->addIncoming(isa<Instruction>(value)
                                             ? wide_.at(value)[index]
                                             : builder_.CreateSExt(piece(value, index), wide_type_),
                                         from);
      }
  }

  void rewrite_user(Instruction& user) {
    using namespace PatternMatch;
    Value* address = nullptr;
    Value* mask = nullptr;
    Value* data = nullptr;
    const auto address_of = [&](unsigned index) {
      return builder_.CreateConstGEP1_64(data->getType()->getScalarType(), address,
                                         std::uint64_t{index} * width_);
    };
    const auto like_user = [&](Instruction* access) {
      access->setAAMetadata(user.getAAMetadata());
      return access;
    };
    if (isa<SelectInst, SExtInst, ZExtInst>(user)) {
      user.replaceAllUsesWith(joined(
          builder_, for_each_part([&](unsigned index) { return copy_for_part(user, index); })));
    } else if (isa<BitCastInst>(user) && user.getType()->isIntegerTy()) {
      rewrite_bits(user);
    } else if (match(&user, m_MaskedLoad(m_Value(address), m_Value(mask), m_Value(data)))) {
      user.replaceAllUsesWith(
          joined(builder_, for_each_part([&](unsigned index) {
                   Value* others = piece(data, index);
                   return like_user(builder_.CreateMaskedLoad(others->getType(), address_of(index),
                                                              Align(1), part(mask, index), others));
                 })));
    } else if (match(&user, m_MaskedStore(m_Value(data), m_Value(address), m_Value(mask)))) {
      for_each_part([&](unsigned index) {
        return like_user(builder_.CreateMaskedStore(piece(data, index), address_of(index), Align(1),
                                                    part(mask, index)));
      });
      replaced_stores_.push_back(&user);
    } else {
      for (Use& operand : user.operands())
        if (is_mask(operand))
          operand =
              joined(builder_, for_each_part([&](unsigned index) { return part(operand, index); }));
    }
  }

  /// A test for no lanes or for all needs only one part's bits.
  void rewrite_bits(Instruction& bits) {
    const auto bits_of = [&](Value* lanes) {
      return builder_.CreateBitCast(lanes, builder_.getIntNTy(width_));
    };
    const parts all =
        for_each_part([&](unsigned index) { return part(bits.getOperand(0), index); });
    for (User* user : to_vector(bits.users())) {
      auto* test = dyn_cast<ICmpInst>(user);
      const auto* bound =
          test && test->isEquality() ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
      if (!bound || (!bound->isZero() && !bound->isMinusOne())) continue;
      Value* merged = bits_of(bound->isZero() ? builder_.CreateOr(all) : builder_.CreateAnd(all));
      test->setOperand(0, merged);
      test->setOperand(1, ConstantInt::getSigned(merged->getType(), bound->getSExtValue()));
    }
    Value* whole = Constant::getNullValue(bits.getType());
    for (const auto [index, each] : enumerate(all))
      whole = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(bits_of(each), bits.getType()), index * width_),
          whole);
    bits.replaceAllUsesWith(whole);
  }

  Function& function_;
  IRBuilder<> builder_;
  unsigned lanes_;
  /// The lanes of a part.
  unsigned width_;
  Type* wide_type_;
  DenseMap<const Value*, parts> wide_;
  DenseMap<std::pair<const Value*, const BasicBlock*>, parts> narrow_;
  SmallVector<Instruction*> replaced_stores_;
};

} // namespace

void widen_masks(kernel& subject) {
  const cpu_model& model = *subject.model.cpu;
  if (subject.plan.lanes == 1 || model.has_masks || subject.is_draft) return;
  for (Function& function : subject.module)
    if (!function.isDeclaration()) {
      EliminateUnreachableBlocks(function);
      mask_splitter(function, subject.plan.lanes, model.vector_bits).run();
    }
  run(subject, "function(adce)");
}

} // namespace falx::jit::cpu
