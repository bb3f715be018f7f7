#include "jit/spirv/splitter.hpp"

#include "jit/spirv/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace falx::jit::spirv {

splitter::parts splitter::parts_of(llvm::Value* value) {
  if (!is_split(value->getType())) return {value};
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return split_constant(*constant);
  const auto found = parts_.find(value);
  if (found == parts_.end()) refuse(*value);
  return found->second;
}

bool splitter::is_affected(const llvm::Instruction& instruction) const {
  return is_split(instruction.getType()) ||
         llvm::any_of(instruction.operands(),
                      [&](const llvm::Value* operand) { return is_split(operand->getType()); });
}

splitter::parts splitter::rebuild(llvm::Instruction& instruction) {
  parts made;
  if (llvm::isa<llvm::PHINode>(instruction)) {
    for (const llvm::Value* part : parts_of(llvm::Constant::getNullValue(instruction.getType())))
      made.push_back(code.CreatePHI(part->getType(), instruction.getNumOperands()));
  } else if (llvm::isa<llvm::FreezeInst>(instruction)) {
    for (llvm::Value* part : parts_of(instruction.getOperand(0)))
      made.push_back(code.CreateFreeze(part));
  } else if (llvm::isa<llvm::SelectInst>(instruction)) {
    const parts conditions = parts_of(instruction.getOperand(0));
    for (const auto [index, chosen, other] :
         llvm::enumerate(parts_of(instruction.getOperand(1)), parts_of(instruction.getOperand(2))))
      made.push_back(code.CreateSelect(conditions[index % conditions.size()], chosen, other));
  } else {
    made = split(instruction);
  }
  return made;
}

void splitter::run(llvm::Function& function) {
  std::vector<llvm::Instruction*> replaced;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    for (llvm::Instruction& instruction : *block)
      if (is_affected(instruction)) replaced.push_back(&instruction);

  for (llvm::Instruction* instruction : replaced) {
    code.SetInsertPoint(instruction);
    parts made = rebuild(*instruction);
    if (is_split(instruction->getType()))
      parts_[instruction] = std::move(made);
    else if (!instruction->use_empty())
      instruction->replaceAllUsesWith(made.front());
  }

  for (llvm::Instruction* instruction : replaced)
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction))
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        for (const auto [merged, part] : llvm::zip(parts_of(phi), parts_of(value)))
          llvm::cast<llvm::PHINode>(merged)->addIncoming(part, block);

  for (llvm::Instruction* instruction : replaced) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : replaced) instruction->eraseFromParent();
}

} // namespace falx::jit::spirv
