// Before:  %v = alloca i32
//          %p = inttoptr i64 %word to ptr
//          %q = select i1 %c, ptr %v, ptr %p
// After:   %v = alloca i32, addrspace(5)
//          %p = inttoptr i64 %word to ptr addrspace(1)
//          %q = select i1 %c, ptr (addrspacecast %v), ptr (addrspacecast %p)
//
// Drivers for CPUs run code with wrong address spaces happily. With the spaces in the types, LLVM's
// verifier finds any operation that mixes them.
#include "jit/spirv/intrinsics.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/IR/Module.h>

namespace falx::jit::spirv {
namespace {

using llvm::Value;

/// Whether an instruction's pointer lies where its pointer operands do.
bool passes_on(const Value* value) {
  return llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst, llvm::FreezeInst,
                   llvm::AddrSpaceCastInst>(value);
}

unsigned space_of_source(const Value* pointer) {
  if (const unsigned stated = pointer->getType()->getPointerAddressSpace()) return stated;
  if (llvm::isa<llvm::AllocaInst>(pointer)) return private_memory;
  if (llvm::isa<llvm::GlobalVariable>(pointer)) return global;
  // The host can only have captured global memory.
  const auto* made = llvm::dyn_cast<llvm::IntToPtrInst>(pointer);
  return made && llvm::isa<llvm::Argument>(made->getOperand(0)) ? global : generic;
}

class inference {
public:
  explicit inference(const std::vector<llvm::Instruction*>& instructions) {
    for (bool changed = true; std::exchange(changed, false);)
      for (const llvm::Instruction* instruction : instructions)
        if (instruction->getType()->isPointerTy() && passes_on(instruction))
          changed |= merge(*instruction);
  }

  unsigned space_of(const Value* pointer) const { return known(pointer).value_or(generic); }

private:
  /// Nothing for a pointer that fits any space, such as null.
  std::optional<unsigned> known(const Value* pointer) const {
    if (llvm::isa<llvm::ConstantData>(pointer)) return std::nullopt;
    if (!passes_on(pointer)) return space_of_source(pointer);
    const auto found = spaces_.find(pointer);
    return found == spaces_.end() ? std::nullopt : std::optional(found->second);
  }

  bool merge(const llvm::Instruction& instruction) {
    std::optional<unsigned> space = known(&instruction);
    const std::optional<unsigned> before = space;
    for (const Value* operand : instruction.operands()) {
      if (!operand->getType()->isPointerTy()) continue;
      // An offset from null is an address that was computed as a number.
      const bool is_numeric =
          llvm::isa<llvm::GetElementPtrInst>(instruction) && llvm::isa<llvm::ConstantData>(operand);
      if (const auto other = is_numeric ? generic : known(operand))
        space = !space || space == other ? *other : generic;
    }
    if (space) spaces_[&instruction] = *space;
    return space != before;
  }

  llvm::DenseMap<const Value*, unsigned> spaces_;
};

bool is_address(const llvm::Use& use) {
  const llvm::User* user = use.getUser();
  if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() == 1;
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user) &&
         use.getOperandNo() == 0;
}

/// A pointer that is stored, or turned into a number, is generic.
void fit(llvm::Use& use) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  llvm::Type* wanted =
      passes_on(user) ? user->getType() : llvm::PointerType::get(user->getContext(), generic);
  if (is_address(use) || use->getType() == wanted) return;
  if (llvm::isa<llvm::ConstantData>(use)) return use.set(llvm::Constant::getNullValue(wanted));
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) {
    // A block that comes twice must bring the same value.
    llvm::BasicBlock* from = phi->getIncomingBlock(use);
    phi->setIncomingValueForBlock(from,
                                  builder(from->getTerminator()).CreateAddrSpaceCast(use, wanted));
    return;
  }
  use.set(builder(user).CreateAddrSpaceCast(use, wanted));
}

} // namespace

void assign_address_spaces(llvm::Function& entry) {
  const auto retype = [&](Value& pointer, unsigned space) {
    pointer.mutateType(llvm::PointerType::get(entry.getContext(), space));
  };
  const std::vector<llvm::Instruction*> instructions = snapshot(entry);
  const inference inferred(instructions);
  for (llvm::GlobalVariable& variable : entry.getParent()->globals()) {
    variable.removeDeadConstantUsers();
    retype(variable, inferred.space_of(&variable));
  }
  for (llvm::Instruction* instruction : instructions)
    if (instruction->getType()->isPointerTy()) retype(*instruction, inferred.space_of(instruction));

  for (llvm::Instruction* instruction : instructions)
    for (llvm::Use& use : instruction->operands())
      if (use->getType()->isPointerTy() && !llvm::isa<llvm::Function>(use)) fit(use);
  for (llvm::Instruction* instruction : instructions) {
    if (!llvm::isa<llvm::AddrSpaceCastInst>(instruction)) continue;
    instruction->replaceAllUsesWith(instruction->getOperand(0));
    instruction->eraseFromParent();
  }
}

} // namespace falx::jit::spirv
