#include "compiler/ir/finish.hpp"

#include "compiler/ir/check.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::compiler {
namespace {

/// No call is indirect by now, so the address of a function is only a value to store and compare.
void replace_function_addresses(device_code& code) {
  const auto is_address = [](llvm::Use& use) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return !call || !call->isCallee(&use);
  };
  llvm::Type* word = llvm::Type::getInt64Ty(code.module->getContext());
  std::uint64_t address = 0;
  for (llvm::Function& function : *code.module) {
    function.removeDeadConstantUsers();
    if (llvm::none_of(function.uses(), is_address)) continue;
    address += 16;
    function.replaceUsesWithIf(
        llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(word, address), function.getType()),
        is_address);
  }
  if (address != 0) remove_unused(code);
}

/// With a __restrict parameter LLVM would move accesses across a barrier, through which other
/// work-items reach the same memory.
void drop_restrict_if_shared(llvm::Module& module) {
  const bool synchronises = llvm::any_of(module, [](const llvm::Function& function) {
    const llvm::StringRef name = function.getName();
    return function.isDeclaration() && (function.isConvergent() || name == "__falx_fence" ||
                                        name.starts_with("__falx_atomic_"));
  });
  if (!synchronises) return;
  for (llvm::Function& function : module) {
    if (function.isIntrinsic()) continue;
    for (llvm::Argument& argument : function.args()) argument.removeAttr(llvm::Attribute::NoAlias);
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
  }
}

/// Without -g, lines and names served only the diagnostics; mangled names are most of the size.
void strip_unless_debugging(llvm::Module& module) {
  if (!module.debug_compile_units().empty()) return;
  llvm::StripDebugInfo(module);
  if (llvm::NamedMDNode* flags = module.getModuleFlagsMetadata()) flags->eraseFromParent();
  for (llvm::GlobalValue& value : module.global_values())
    if (value.hasLocalLinkage()) value.setName("");
}

} // namespace

finished_image finish(device_code& code, image::contents contents) {
  llvm::Module& module = *code.module;
  replace_function_addresses(code);
  drop_restrict_if_shared(module);
  strip_unless_debugging(module);

  for (llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      contents.features |= features_of(instruction);

  finished_image result;
  for (const llvm::GlobalValue& value : module.global_values()) {
    const auto import = code.imports.find(value.getName());
    if (import == code.imports.end()) continue;
    const llvm::Type* type = value.getValueType();
    const std::uint32_t size = type->isArrayTy() ? type->getArrayNumElements() : 0;
    const auto [kind, on_host] = import->second;
    contents.symbols.push_back({kind, value.getName().str(), size});
    if (kind == image::symbol_kind::device_global)
      contents.symbols.back().object_size =
          module.getDataLayout().getTypeAllocSize(on_host->getValueType());
    result.symbols.push_back(on_host);
  }

  llvm::SmallVector<char, 0> bitcode;
  llvm::BitcodeWriter writer{bitcode};
  writer.writeModule(module);
  writer.writeStrtab();
  contents.bitcode = std::as_bytes(std::span{bitcode.data(), bitcode.size()});
  result.bytes = image::encode(contents);
  return result;
}

} // namespace falx::compiler
