// Before:  @limit = external constant [4 x i8]
//          define void @__falx_entry(ptr %closure) { call void @helper(ptr @limit) }
//          declare void @helper(ptr)
// After:   define void @__falx_body(ptr %launch, ptr %closure) { ...helper's work on the value... }
#include "abi/checks.hpp"
#include "abi/launch.hpp"
#include "jit/core/bitcode.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

namespace falx::devicelib {
std::span<const std::byte> common_bitcode();
} // namespace falx::devicelib

namespace falx::jit {
namespace {

using llvm::Attribute;

void define_constant(llvm::Module& module, const named_constant& constant) {
  llvm::GlobalVariable* variable = module.getNamedGlobal(constant.name);
  if (!variable || !variable->isDeclaration()) return;
  const llvm::ArrayRef bytes(reinterpret_cast<const std::uint8_t*>(constant.bytes.data()),
                             constant.bytes.size());
  variable->replaceInitializer(llvm::ConstantDataArray::get(module.getContext(), bytes));
  variable->setConstant(true);
  variable->setLinkage(llvm::GlobalValue::InternalLinkage);
  // No type needs more than the greatest power of two that divides its size.
  const llvm::Align possible =
      llvm::commonAlignment(llvm::Align(abi::greatest_alignment), bytes.size());
  variable->setAlignment(std::max(possible, llvm::Align(abi::max_alignment)));
}

void mark_for_inlining(llvm::Function& body) {
  for (llvm::GlobalObject& object : body.getParent()->global_objects()) {
    if (&object == &body) continue;
    auto* function = llvm::dyn_cast<llvm::Function>(&object);
    if (object.isDeclaration()) {
      if (const auto which = builtin_of(object)) declare(*body.getParent(), *which);
      continue;
    }
    object.setComdat(nullptr);
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!function) continue;
    llvm::LLVMContext& context = body.getContext();
    function->setAttributes(function->getAttributes().removeFnAttributes(context));
    function->addFnAttr(Attribute::AlwaysInline);
    function->addFnAttr(Attribute::Convergent);
    function->addFnAttr(Attribute::NoUnwind);
  }
}

} // namespace

void link_program(llvm::Module& module, const request& wanted) {
  const auto define_constants = [&](llvm::Module& part, const image::contents* owner) {
    for (const named_constant& constant : wanted.constants)
      if (constant.image == owner) define_constant(part, constant);
    for (const named_address& address : wanted.addresses)
      if (auto* variable = address.image == owner ? part.getNamedGlobal(address.name) : nullptr)
        variable->setName(concat(address_prefix, address.offset));
  };
  define_constants(module, wanted.image);
  for (const image::contents* library : wanted.libraries) {
    auto source = read_module(library->bitcode, module.getContext());
    source->setTargetTriple(module.getTargetTriple());
    source->setDataLayout(module.getDataLayout());
    define_constants(*source, library);
    if (llvm::Linker::linkModules(module, std::move(source)))
      throw error("cannot link the SYCL_EXTERNAL function ", library->display_name);
  }
}

llvm::Function& make_body(llvm::Module& module, const image::contents& image) {
  llvm::Function* entry = module.getFunction(image::entry_symbol);
  if (!entry || entry->isDeclaration() || entry->arg_size() != 1)
    throw error("its image has no entry function");

  llvm::LLVMContext& context = module.getContext();
  llvm::Type* pointer = llvm::PointerType::getUnqual(context);
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), {pointer, pointer}, false);
  auto& body = *llvm::Function::Create(type, llvm::Function::ExternalLinkage, body_symbol, module);
  body.splice(body.end(), entry);
  body.setSubprogram(entry->getSubprogram());
  entry->getArg(0)->replaceAllUsesWith(body.getArg(1));
  entry->eraseFromParent();

  body.getArg(0)->setName("launch");
  body.getArg(1)->setName("closure");
  body.addDereferenceableParamAttr(0, sizeof(abi::launch_block));
  if (image.closure_size != 0) body.addDereferenceableParamAttr(1, image.closure_size);
  body.addParamAttr(0, Attribute::getWithAlignment(context, llvm::Align::Of<abi::launch_block>()));
  body.addParamAttr(
      1, Attribute::getWithAlignment(
             context, llvm::Align(std::min(image.closure_alignment, abi::max_alignment))));
  for (llvm::Argument& argument : body.args()) {
    for (const auto kind : {Attribute::NoAlias, Attribute::ReadOnly, Attribute::NoUndef})
      argument.addAttr(kind);
  }
  for (const auto kind : {Attribute::Convergent, Attribute::NoUnwind, Attribute::NoFree})
    body.addFnAttr(kind);
  // There is no C library for LLVM to turn a loop into a call of.
  body.addFnAttr("no-builtins");
  return body;
}

void link_device_library(kernel& subject) {
  bind_maths(subject.module);
  link_needed(subject.module, devicelib::common_bitcode());
  bind_maths(subject.module);
}

void inline_everything(kernel& subject) {
  mark_for_inlining(*subject.body);
  run(subject, "always-inline,globaldce,function(sroa<modify-cfg>,early-cse)");
}

void define_maths(kernel& subject) {
  if (subject.traits.reports) link_device_library(subject);
  subject.destination.define_maths(subject.module);
  const auto is_definition = [](const llvm::Function& each) { return !each.isDeclaration(); };
  if (llvm::count_if(subject.module, is_definition) > 1) run(subject, "inline-all,tidy");
}

void check_resolved(const kernel& subject) {
  for (const llvm::GlobalObject& object : subject.module.global_objects()) {
    if (object.use_empty()) continue;
    const auto* function = llvm::dyn_cast<llvm::Function>(&object);
    const std::string name = llvm::demangle(object.getName());
    if (function && !function->isDeclaration())
      throw error("its SYCL_EXTERNAL functions are recursive, which no kernel may be");
    const bool is_supplied =
        function && (function->isIntrinsic() || builtin_of(*function) || maths_name(*function) ||
                     function->getName().starts_with(abi::check_prefix));
    if (object.isDeclaration() && !is_supplied)
      throw error("it uses ", name, ", which has no definition for devices");
  }
}

} // namespace falx::jit
