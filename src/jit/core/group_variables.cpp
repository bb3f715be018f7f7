// Before:  @tile = internal global [64 x float] undef, section "falx.group"
//          store float %x, ptr @tile
// After:   %tile = call ptr @__falx_local_allocate(i64 256, i64 4)
//          store float %x, ptr %tile
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::jit {

void allocate_group_variables(kernel& subject) {
  std::vector<llvm::Constant*> variables;
  for (llvm::GlobalVariable& variable : subject.module.globals())
    if (variable.getSection() == image::group_section) variables.push_back(&variable);
  if (variables.empty()) return;

  rebuild_address_tables(*subject.body);
  llvm::convertUsersOfConstantsToInstructions(variables, subject.body);
  llvm::IRBuilder<> code(&subject.body->front(), subject.body->front().begin());
  const llvm::DataLayout& layout = subject.module.getDataLayout();
  for (llvm::Constant* each : variables) {
    auto* variable = llvm::cast<llvm::GlobalVariable>(each);
    replace_in_code(
        *variable,
        *code.CreateCall(&declare(subject.module, builtin::local_allocate),
                         {code.getInt64(layout.getTypeAllocSize(variable->getValueType())),
                          code.getInt64(layout.getPreferredAlign(variable).value())}));
  }
  run(subject, "globaldce");
}

} // namespace falx::jit
