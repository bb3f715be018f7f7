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
void drop_restrict_if_shared(llvm::Module& module, bool is_native) {
  const bool synchronises =
      is_native || llvm::any_of(module, [](const llvm::Function& function) {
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

/// Clang numbers the lambdas of a file, so an edit elsewhere would change the image. With one name
/// for all, types of the same layout become one, which only lets more accesses alias.
class type_renamer {
public:
  void rename_in(llvm::Module& module) {
    for (llvm::Function& function : module)
      for (llvm::Instruction& instruction : llvm::instructions(function))
        for (const unsigned kind : {llvm::LLVMContext::MD_tbaa, llvm::LLVMContext::MD_tbaa_struct})
          if (llvm::MDNode* const tag = instruction.getMetadata(kind))
            instruction.setMetadata(kind, renamed(*tag));
  }

private:
  llvm::MDNode* renamed(llvm::MDNode& node) {
    if (llvm::MDNode* const known = done_.lookup(&node)) return known;
    llvm::SmallVector<llvm::Metadata*> parts(node.operands());
    for (llvm::Metadata*& part : parts) {
      if (auto* const inner = llvm::dyn_cast_or_null<llvm::MDNode>(part)) part = renamed(*inner);
      if (const auto* const name = llvm::dyn_cast_or_null<llvm::MDString>(part);
          name && name->getString().contains("$_"))
        part = llvm::MDString::get(node.getContext(), "unnamed");
    }
    return done_[&node] = llvm::MDNode::get(node.getContext(), parts);
  }

  llvm::DenseMap<llvm::MDNode*, llvm::MDNode*> done_;
};

/// The types' names are left out. They are numbered throughout the file and its passes, so an edit
/// elsewhere would change the image.
llvm::SmallVector<char, 0> bitcode_of(const llvm::Module& module) {
  std::vector<std::pair<llvm::StructType*, std::string>> names;
  for (llvm::StructType* type : module.getIdentifiedStructTypes()) {
    names.emplace_back(type, type->getName());
    type->setName("");
  }
  llvm::SmallVector<char, 0> bitcode;
  llvm::BitcodeWriter writer{bitcode};
  writer.writeModule(module);
  writer.writeStrtab();
  for (const auto& [type, name] : names) type->setName(name);
  return bitcode;
}

} // namespace

finished_image finish(device_code& code, image::contents contents) {
  llvm::Module& module = *code.module;
  replace_function_addresses(code);
  strip_unless_debugging(module);
  type_renamer().rename_in(module);

  for (llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      contents.features |= features_of(instruction);
  drop_restrict_if_shared(module, (contents.features & image::uses_native_code) != 0);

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

  const llvm::SmallVector<char, 0> bitcode = bitcode_of(module);
  contents.bitcode = std::as_bytes(std::span{bitcode.data(), bitcode.size()});
  result.bytes = image::encode(contents);
  return result;
}

} // namespace falx::compiler
