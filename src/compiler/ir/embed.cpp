#include "compiler/ir/embed.hpp"

#include "image/embedded.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::compiler {
namespace {

/// Priorities up to 100 are reserved for the implementation, so this is before any of the user's.
constexpr int registration_priority = 100;

llvm::GlobalVariable* add_constant(llvm::Module& host, llvm::Constant* value, llvm::StringRef name,
                                   llvm::Comdat* group) {
  auto* global = new llvm::GlobalVariable{
      host, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, name};
  global->setComdat(group);
  global->setAlignment(llvm::Align{8});
  return global;
}

llvm::Constant* add_pointer_array(llvm::Module& host, llvm::ArrayRef<llvm::Constant*> pointers,
                                  llvm::StringRef name, llvm::Comdat* group = nullptr) {
  auto* pointer = llvm::PointerType::getUnqual(host.getContext());
  if (pointers.empty()) return llvm::ConstantPointerNull::get(pointer);
  auto* type = llvm::ArrayType::get(pointer, pointers.size());
  return add_constant(host, llvm::ConstantArray::get(type, pointers), name, group);
}

llvm::Function* add_caller(llvm::Module& host, llvm::StringRef callee, llvm::Constant* list,
                           std::size_t count) {
  llvm::IRBuilder<> code{host.getContext()};
  auto* function =
      llvm::Function::Create(llvm::FunctionType::get(code.getVoidTy(), false),
                             llvm::GlobalValue::InternalLinkage, callee + ".call", host);
  code.SetInsertPoint(llvm::BasicBlock::Create(host.getContext(), "", function));
  code.CreateCall(
      host.getOrInsertFunction(callee, code.getVoidTy(), code.getPtrTy(), code.getInt64Ty()),
      {list, code.getInt64(count)});
  code.CreateRetVoid();
  return function;
}

} // namespace

llvm::Constant* embed(llvm::GlobalValue& root, const finished_image& image, embedding role) {
  llvm::Module& host = *root.getParent();
  const std::string name = "__falx_image." + root.getName().str();
  const bool merged = root.hasLinkOnceODRLinkage() || root.hasWeakODRLinkage();
  llvm::Comdat* group = merged ? host.getOrInsertComdat(name) : nullptr;

  llvm::IRBuilder<> code{host.getContext()};
  const llvm::StringRef bytes{reinterpret_cast<const char*>(image.bytes.data()),
                              image.bytes.size()};
  llvm::Constant* value = llvm::ConstantStruct::getAnon(
      {code.getInt32(image::format_version), code.getInt32(image.symbols.size()),
       add_constant(host, llvm::ConstantDataArray::getString(host.getContext(), bytes, false),
                    "falx.bytes", group),
       code.getInt64(bytes.size()), add_pointer_array(host, image.symbols, "falx.symbols", group),
       llvm::ConstantPointerNull::get(code.getPtrTy())});

  auto* descriptor =
      new llvm::GlobalVariable{host,  value->getType(),
                               false, llvm::GlobalValue::InternalLinkage,
                               value, role == embedding::registered ? name : "falx.pass"};
  descriptor->setAlignment(llvm::Align{alignof(image::descriptor)});
  descriptor->setComdat(group);
  if (merged && role == embedding::registered) {
    descriptor->setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    // Each shared library keeps its own, so that none points into one that was unloaded.
    descriptor->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  return descriptor;
}

void register_descriptors(llvm::Module& host, llvm::ArrayRef<llvm::Constant*> descriptors) {
  llvm::Constant* list = add_pointer_array(host, descriptors, "falx.images");
  llvm::appendToGlobalCtors(host,
                            add_caller(host, "__falx_register_images", list, descriptors.size()),
                            registration_priority);
  llvm::appendToGlobalDtors(host,
                            add_caller(host, "__falx_unregister_images", list, descriptors.size()),
                            registration_priority);
}

} // namespace falx::compiler
