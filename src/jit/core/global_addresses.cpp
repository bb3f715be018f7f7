// A device_global lies elsewhere in each run, so its address travels after the kernel's captures.
//
// Before:  %copy = load ptr, ptr @__falx_address.16
// After:   %at = getelementptr i8, ptr %closure, i64 16
//          %copy = load ptr, ptr %at
#include "jit/core/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::jit {

void replace_in_code(llvm::Constant& constant, llvm::Value& value) {
  constant.replaceUsesWithIf(
      &value, [](const llvm::Use& use) { return llvm::isa<llvm::Instruction>(use.getUser()); });
}

void rebuild_address_tables(llvm::Function& entry) {
  std::vector<llvm::Constant*> tables;
  for (llvm::GlobalVariable& variable : entry.getParent()->globals())
    if (variable.hasInitializer() && variable.getInitializer()->needsRelocation())
      tables.push_back(&variable);

  llvm::IRBuilder<> code(&entry.front(), entry.front().getFirstNonPHIOrDbgOrAlloca());
  std::vector<llvm::AllocaInst*> copies;
  for (llvm::Constant* table : tables) {
    auto* variable = llvm::cast<llvm::GlobalVariable>(table);
    copies.push_back(new llvm::AllocaInst(variable->getValueType(), 0, nullptr,
                                          entry.getDataLayout().getPreferredAlign(variable), "",
                                          entry.front().begin()));
    code.CreateStore(variable->getInitializer(), copies.back());
  }
  llvm::convertUsersOfConstantsToInstructions(tables, &entry);
  for (const auto [table, copy] : llvm::zip(tables, copies)) replace_in_code(*table, *copy);
}

void read_global_addresses(kernel& subject) {
  std::vector<llvm::Constant*> addresses;
  for (llvm::GlobalVariable& variable : subject.module.globals())
    if (variable.getName().starts_with(address_prefix)) addresses.push_back(&variable);
  if (addresses.empty()) return;

  // A constant table may name a device_global.
  rebuild_address_tables(*subject.body);
  llvm::convertUsersOfConstantsToInstructions(addresses, subject.body);
  llvm::IRBuilder<> code(&subject.body->front(), subject.body->front().begin());
  for (llvm::Constant* address : addresses) {
    unsigned offset = 0;
    address->getName().drop_front(address_prefix.size()).getAsInteger(10, offset);
    replace_in_code(*address, *code.CreateConstInBoundsGEP1_32(code.getInt8Ty(),
                                                               subject.body->getArg(1), offset));
  }
  run(subject, "globaldce,function(instcombine<no-verify-fixpoint>,sroa<modify-cfg>)");
}

} // namespace falx::jit
