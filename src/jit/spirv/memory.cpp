// Before:  call void @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i64 400)
//          %old = atomicrmw fadd ptr %at, float %x
// After:   a loop that copies 100 words, and a loop around cmpxchg if the driver needs one.
#include "jit/spirv/intrinsics.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::jit::spirv {
namespace {

using llvm::Value;

/// The widest step that the addresses and the length allow.
llvm::Align step_of(const llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  llvm::Align step = std::min(call.getDestAlign().valueOrOne(), llvm::Align(8));
  if (const auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&call))
    step = std::min(step, transfer->getSourceAlign().valueOrOne());
  return llvm::commonAlignment(step, length ? length->getZExtValue() : 1);
}

void expand_block(llvm::MemIntrinsic& call) {
  const llvm::Align step = step_of(call);
  llvm::IRBuilder<> code(&call);
  llvm::Type* element = code.getIntNTy(8 * step.value());
  Value* count =
      code.CreateLShr(code.CreateZExt(call.getLength(), code.getInt64Ty()), llvm::Log2(step));
  llvm::Instruction* unless_empty =
      llvm::SplitBlockAndInsertIfThen(code.CreateIsNotNull(count), call.getIterator(), false);
  auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, unless_empty->getIterator());
  code.SetInsertPoint(body);

  Value* value = nullptr;
  if (const auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    if (llvm::isa<llvm::MemMoveInst>(call)) {
      const auto address = [&](Value* pointer) {
        return code.CreatePtrToInt(pointer, code.getInt64Ty());
      };
      Value* is_backward =
          code.CreateICmpUGT(address(call.getRawDest()), address(transfer->getRawSource()));
      index = code.CreateSelect(is_backward, code.CreateAdd(count, code.CreateNot(index)), index);
    }
    value = code.CreateAlignedLoad(element,
                                   code.CreateInBoundsGEP(element, transfer->getRawSource(), index),
                                   step, call.isVolatile());
  } else {
    value = code.CreateMul(code.CreateZExt(llvm::cast<llvm::MemSetInst>(call).getValue(), element),
                           code.getInt(llvm::APInt::getSplat(8 * step.value(), llvm::APInt(8, 1))));
  }
  code.CreateAlignedStore(value, code.CreateInBoundsGEP(element, call.getRawDest(), index), step,
                          call.isVolatile());
  call.eraseFromParent();
}

llvm::Type* bits_type(builder& code, llvm::Type* type) {
  return code.getIntNTy(code.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type));
}

void expand_update(llvm::AtomicRMWInst& update, bool has_real_atomics) {
  using operation = llvm::AtomicRMWInst;
  if (has_real_atomics && (update.getType()->isFloatTy() || update.getType()->isDoubleTy()) &&
      llvm::is_contained({operation::FAdd, operation::FMin, operation::FMax},
                         update.getOperation()))
    return;
  const bool is_native =
      update.getOperation() <= operation::UMin && update.getOperation() != operation::Nand;
  if (is_native && update.getType()->isIntegerTy()) return;

  llvm::BasicBlock* before = update.getParent();
  llvm::BasicBlock* loop = before->splitBasicBlock(&update);
  llvm::BasicBlock* after = loop->splitBasicBlock(&update);
  builder code(before->getTerminator());
  llvm::Type* bits = bits_type(code, update.getType());
  llvm::LoadInst* first =
      code.CreateAlignedLoad(bits, update.getPointerOperand(), update.getAlign());
  first->setAtomic(llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());

  loop->getTerminator()->eraseFromParent();
  code.SetInsertPoint(loop);
  llvm::PHINode* expected = code.CreatePHI(bits, 2);
  Value* old = code.CreateBitOrPointerCast(expected, update.getType());
  Value* wanted =
      llvm::buildAtomicRMWValue(update.getOperation(), code, old, update.getValOperand());
  Value* attempt = code.CreateAtomicCmpXchg(
      update.getPointerOperand(), expected, code.CreateBitOrPointerCast(wanted, bits),
      update.getAlign(), update.getOrdering(), llvm::AtomicOrdering::Monotonic,
      update.getSyncScopeID());
  expected->addIncoming(first, before);
  expected->addIncoming(code.CreateExtractValue(attempt, 0), loop);
  code.CreateCondBr(code.CreateExtractValue(attempt, 1), after, loop);
  update.replaceAllUsesWith(old);
  update.eraseFromParent();
}

/// The type as which memory must hold a value instead, or null: SPIR-V cannot store a Boolean, and
/// its atomics are on integers.
llvm::Type* stored_type(builder& code, const llvm::Instruction& access, llvm::Type* type) {
  if (type->isIntegerTy(1)) return code.getInt8Ty();
  return access.isAtomic() && !type->isIntegerTy() ? bits_type(code, type) : nullptr;
}

Value* convert(builder& code, Value* value, llvm::Type* type) {
  const bool are_integers = type->isIntegerTy() && value->getType()->isIntegerTy();
  return are_integers ? code.CreateZExtOrTrunc(value, type)
                      : code.CreateBitOrPointerCast(value, type);
}

void retype_access(llvm::Instruction& access) {
  builder code(&access);
  llvm::Type* type = llvm::getLoadStoreType(&access);
  llvm::Type* stored = stored_type(code, access, type);
  if (!stored) return;
  if (llvm::isa<llvm::StoreInst>(access))
    return access.setOperand(0, convert(code, access.getOperand(0), stored));
  llvm::Instruction* load = code.Insert(access.clone());
  load->mutateType(stored);
  load->dropUnknownNonDebugMetadata();
  access.replaceAllUsesWith(convert(code, load, type));
  access.eraseFromParent();
}

} // namespace

void expand_memory_operations(llvm::Function& entry, bool has_real_atomics) {
  for (llvm::Instruction* instruction : snapshot(entry)) {
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(instruction))
      expand_block(*block);
    else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(instruction))
      expand_update(*update, has_real_atomics);
    else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
      retype_access(*instruction);
  }
}

} // namespace falx::jit::spirv
