// Before:  %tile = alloca %"class.sycl::ext::oneapi::experimental::work_group_static"
// After:   @tile = internal global %"class...work_group_static" undef, section "falx.group"
#include "compiler/ir/group_variables.hpp"

#include "image/image.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::compiler {

bool is_group_variable(llvm::Type& type) {
  if (type.isArrayTy()) return is_group_variable(*type.getArrayElementType());
  const auto* record = llvm::dyn_cast<llvm::StructType>(&type);
  return record && record->hasName() &&
         record->getName().starts_with("class.sycl::ext::oneapi::experimental::work_group_static");
}

bool hides_group_variable(llvm::Type& type) {
  return !is_group_variable(type) && llvm::any_of(type.subtypes(), [](llvm::Type* part) {
    return is_group_variable(*part) || hides_group_variable(*part);
  });
}

void define_in_local_memory(llvm::GlobalVariable& variable) {
  variable.setConstant(false);
  variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
  variable.setSection(image::group_section);
}

void move_group_variables(llvm::Function& function) {
  for (llvm::Instruction& step : llvm::make_early_inc_range(function.getEntryBlock())) {
    auto* own = llvm::dyn_cast<llvm::AllocaInst>(&step);
    if (!own || !is_group_variable(*own->getAllocatedType())) continue;
    auto* shared = new llvm::GlobalVariable{*function.getParent(), own->getAllocatedType(), false,
                                            llvm::GlobalValue::InternalLinkage, nullptr};
    shared->setAlignment(own->getAlign());
    define_in_local_memory(*shared);
    own->replaceAllUsesWith(shared);
    own->eraseFromParent();
  }
  for (llvm::BasicBlock& block : function)
    for (llvm::Instruction& step : llvm::make_early_inc_range(block))
      if (step.isLifetimeStartOrEnd() && llvm::isa<llvm::GlobalVariable>(step.getOperand(0)))
        step.eraseFromParent();
}

} // namespace falx::compiler
