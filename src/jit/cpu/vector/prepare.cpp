// Before:  %v = load <2 x float>, ptr %p       After:  %v0 = load float, ptr %p
//          memset(%array, 0, 400)                      %v1 = load float, ptr (%p + 4)
//          switch ...                                  a loop of 100 stores
//                                                      a tree of branches
//
// Each work-item's own vectors become scalars, since the lanes will be work-items.
#include "jit/cpu/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t most_unrolled_pieces = 16;

template <class Kind> SmallVector<Kind*> all_of_kind(Function& function) {
  SmallVector<Kind*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* one = dyn_cast<Kind>(&instruction)) found.push_back(one);
  return found;
}

/// LLVM's scalarizer leaves a cast between a vector and a scalar.
void split_cast(BitCastInst& conversion) {
  auto* from = dyn_cast<FixedVectorType>(conversion.getSrcTy());
  auto* to = dyn_cast<FixedVectorType>(conversion.getDestTy());
  if (!from == !to) return;
  IRBuilder<> builder(&conversion);
  const FixedVectorType* vector = from ? from : to;
  const unsigned bits = vector->getScalarSizeInBits();
  Type* part = builder.getIntNTy(bits);
  Type* whole = builder.getIntNTy(bits * vector->getNumElements());
  Value* source =
      from ? conversion.getOperand(0) : builder.CreateBitCast(conversion.getOperand(0), whole);
  Value* result = Constant::getNullValue(from ? whole : to);
  for (std::uint64_t index = 0; index < vector->getNumElements(); ++index) {
    if (from) {
      Value* element = builder.CreateBitCast(builder.CreateExtractElement(source, index), part);
      result = builder.CreateOr(builder.CreateShl(builder.CreateZExt(element, whole), index * bits),
                                result);
    } else {
      Value* element = builder.CreateTrunc(builder.CreateLShr(source, index * bits), part);
      result = builder.CreateInsertElement(
          result, builder.CreateBitCast(element, to->getElementType()), index);
    }
  }
  conversion.replaceAllUsesWith(builder.CreateBitCast(result, conversion.getDestTy()));
  conversion.eraseFromParent();
}

/// The size of the first scalar in the private variable that a pointer points into, or 0.
std::uint64_t private_element_size(const Value* pointer) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  if (!variable) return 0;
  Type* type = variable->getAllocatedType();
  while (type->getNumContainedTypes() != 0) type = type->getContainedType(0);
  return variable->getDataLayout().getTypeAllocSize(type);
}

/// A private array can be interleaved only if it is filled and copied element by element.
void split_block_operation(MemIntrinsic& operation) {
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  const auto* copy = dyn_cast<MemCpyInst>(&operation);
  if (!length || length->isZero() || operation.isVolatile() ||
      (!copy && !isa<MemSetInst>(operation)))
    return;
  const Align to_alignment = operation.getDestAlign().valueOrOne();
  const Align from_alignment = copy ? copy->getSourceAlign().valueOrOne() : Align(8);
  const std::uint64_t element = std::max(private_element_size(operation.getDest()),
                                         copy ? private_element_size(copy->getSource()) : 0);
  const std::uint64_t size = MinAlign(element != 0 ? element | 8 : 8, length->getZExtValue());
  const std::uint64_t pieces = length->getZExtValue() / size;
  if (pieces > most_unrolled_pieces && element == 0) return;

  IRBuilder<> builder(&operation);
  Type* type = builder.getIntNTy(8 * size);
  const auto move_piece = [&](Value* index) {
    Value* value = nullptr;
    if (copy)
      value = builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getSource(), index),
                                        commonAlignment(from_alignment, size));
    else
      value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), type),
                                builder.getInt(APInt::getSplat(8 * size, APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.getDest(), index),
                               commonAlignment(to_alignment, size));
  };
  if (pieces <= most_unrolled_pieces) {
    for (std::uint64_t index = 0; index < pieces; ++index) move_piece(builder.getInt64(index));
  } else {
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(pieces), operation.getIterator());
    builder.SetInsertPoint(body);
    move_piece(index);
  }
  operation.eraseFromParent();
}

} // namespace

void prepare_for_vectors(kernel& subject) {
  if (subject.kind == image::kind::single_task) return;
  Function& function = *subject.body;
  for (BitCastInst* conversion : all_of_kind<BitCastInst>(function)) split_cast(*conversion);
  for (MemIntrinsic* operation : all_of_kind<MemIntrinsic>(function))
    split_block_operation(*operation);
  run(subject, "function(scalarizer<load-store;variable-insert-extract>,instsimplify,lower-switch,"
               "fix-irreducible,adce)");
}

} // namespace falx::jit::cpu
