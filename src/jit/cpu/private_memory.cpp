// Before:  %a = alloca [10 x float]
//          load (%a + 4 * %i)
// After:   %all = alloca [10 x 8 x float]
//          load (%all + 4 * %lane + 32 * %i)
//
// The lanes' elements are interleaved, so one index for all lanes is one vector access. That takes
// a variable whose address goes nowhere and whose accesses have one size. Any other variable is
// repeated whole.
#include "jit/cpu/private_memory.hpp"

#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// The variable, and every pointer that is worked out from it.
SetVector<Value*> derived_pointers(AllocaInst& variable) {
  SetVector<Value*> pointers;
  pointers.insert(&variable);
  for (unsigned next = 0; next < pointers.size(); ++next)
    for (User* user : pointers[next]->users())
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) pointers.insert(user);
  return pointers;
}

/// The size of every access, or 0 if the variable cannot be interleaved.
std::uint64_t element_size(const SetVector<Value*>& pointers, const DataLayout& layout) {
  std::uint64_t size = 0;
  for (Value* pointer : pointers)
    for (const Use& use : pointer->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(user)) {
        const auto is_foreign = [&](Value* operand) {
          return operand->getType()->isPointerTy() && !pointers.contains(operand);
        };
        if (any_of(user->operands(), is_foreign)) return 0;
        continue;
      }
      if (!isa<LoadInst, StoreInst>(user) || use.getOperandNo() != (isa<StoreInst>(user) ? 1 : 0))
        return 0;
      const std::uint64_t bytes = layout.getTypeStoreSize(getLoadStoreType(user));
      if ((size != 0 && bytes != size) || !isPowerOf2_64(bytes) ||
          getLoadStoreAlignment(user) < bytes)
        return 0;
      size = bytes;
    }
  return size;
}

void interleave(const SetVector<Value*>& pointers, unsigned lanes, Align element) {
  for (Value* pointer : pointers)
    for (User* user : pointer->users())
      if (isa<LoadInst, StoreInst>(user)) {
        setLoadStoreAlignment(user, element);
        mark(*cast<Instruction>(user), hint::lane_slot);
      }
  for (Value* pointer : pointers) {
    auto* address = dyn_cast<GetElementPtrInst>(pointer);
    if (!address) continue;
    IRBuilder<> builder(address);
    Value* offset = emitGEPOffset(&builder, address->getDataLayout(), address, true);
    address->replaceAllUsesWith(builder.CreatePtrAdd(
        address->getPointerOperand(), builder.CreateMul(offset, builder.getInt64(lanes))));
    address->eraseFromParent();
  }
}

void place(AllocaInst& variable, unsigned lanes, state_layout* state) {
  const Function& item = *variable.getFunction();
  const Align alignment = variable.getAlign();
  const std::uint64_t bytes = alignTo(*variable.getAllocationSize(item.getDataLayout()), alignment);

  const SetVector<Value*> pointers = derived_pointers(variable);
  std::uint64_t element = lanes > 1 ? element_size(pointers, item.getDataLayout()) : 0;
  if (alignment.value() < element) element = 0;
  if (element != 0) interleave(pointers, lanes, Align(element));

  IRBuilder<> builder(&variable);
  Value* all = nullptr;
  if (state) {
    all = builder.CreatePtrAdd(argument(item, parameter::state),
                               builder.getInt64(state->add(bytes, alignment)));
  } else {
    AllocaInst* copies = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes * lanes));
    copies->setAlignment(std::max(alignment, Align(64)));
    all = copies;
  }
  Value* offset = builder.CreateMul(argument(item, parameter::lane),
                                    builder.getInt64(element != 0 ? element : bytes));
  variable.replaceAllUsesWith(builder.CreatePtrAdd(all, offset));
  variable.eraseFromParent();
}

} // namespace

std::uint64_t private_bytes(const Function& function) {
  std::uint64_t bytes = 0;
  for (const Instruction& instruction : function.getEntryBlock())
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      bytes += variable->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero());
  return bytes;
}

void place_private_memory(Function& item, unsigned lanes, state_layout* state) {
  if (lanes == 1 && !state) return;
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : make_early_inc_range(instructions(item))) {
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
    if (instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
  }
  for (AllocaInst* variable : variables) place(*variable, lanes, state);
}

} // namespace falx::jit::cpu
