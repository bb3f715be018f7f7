// A copy first gets declarations for everything that its body mentions. Only those still mentioned
// after cleaning get bodies in turn, so the host's side of a __falx_is_device() is never followed.
#include "compiler/ir/outline.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/clean.hpp"
#include "compiler/ir/group_variables.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::compiler {
namespace {

bool is_virtual_table(const llvm::GlobalValue& value) {
  return value.getName().starts_with("_ZTV") || value.getName().starts_with("_ZTC");
}

bool is_type_info(const llvm::GlobalValue& value) { return value.getName().starts_with("_ZTI"); }

/// Whether the variable begins with a `sycl::detail::name`. Its own type may have no name.
bool begins_with(const llvm::GlobalValue& value, llvm::StringRef name) {
  for (auto* type = llvm::dyn_cast<llvm::StructType>(value.getValueType());
       type && type->getNumElements() > 0;
       type = llvm::dyn_cast<llvm::StructType>(type->getElementType(0)))
    if (type->hasName() && type->getName().starts_with(("struct.sycl::detail::" + name).str()))
      return true;
  return false;
}

/// Visits `root` and all that it reaches, each before its own uses are looked at.
void walk_from(llvm::Function& root, llvm::function_ref<void(llvm::GlobalValue&)> visit) {
  llvm::SetVector<llvm::GlobalValue*> reached;
  const auto reach = [&](llvm::GlobalValue& value) { reached.insert(&value); };
  reach(root);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::GlobalValue& value = *reached[next];
    visit(value);
    if (auto* function = llvm::dyn_cast<llvm::Function>(&value))
      for (llvm::Instruction& instruction : llvm::instructions(*function))
        each_global_operand(instruction, reach);
    else
      each_global_operand(value, reach);
  }
}

class outliner final : public llvm::ValueMaterializer {
public:
  outliner(llvm::Module& host, const host_facts& facts) : facts_(facts) {
    code_.module = std::make_unique<llvm::Module>("falx", host.getContext());
    code_.module->setTargetTriple(host.getTargetTriple());
    code_.module->setDataLayout(host.getDataLayout());
    adopt_compile_units(host);
  }

  device_code run(llvm::GlobalValue& root, llvm::StringRef name) {
    code_.root = llvm::cast<llvm::Function>(copy_of(&root));
    code_.root->setName(name);
    walk_from(*code_.root, [&](llvm::GlobalValue& value) { define(value); });
    code_.root->setLinkage(llvm::GlobalValue::ExternalLinkage);
    remove_unused(code_);
    return std::move(code_);
  }

  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(value)) return copy_of(alias->getAliasee());
    auto* original = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (!original) return nullptr;
    if (begins_with(*original, "device_global_slot"))
      return import_constant(image::symbol_kind::device_global, *original, sizeof(void*),
                             llvm::Align{alignof(void*)});
    llvm::GlobalValue* copy = declare(*original);
    originals_[copy] = original;
    if (original->isDeclaration() && facts_.externals.contains(original))
      code_.imports[copy->getName()] = {image::symbol_kind::external_function, original};
    return copy;
  }

private:
  /// A compile unit lists every global, enumeration and import of its file; the copy lists none.
  void adopt_compile_units(llvm::Module& host) {
    const llvm::NamedMDNode* units = host.getNamedMetadata("llvm.dbg.cu");
    if (!units) return;
    for (const llvm::MDNode* unit : units->operands()) {
      llvm::TempDICompileUnit slim = llvm::cast<llvm::DICompileUnit>(unit)->clone();
      slim->replaceEnumTypes(nullptr);
      slim->replaceRetainedTypes(nullptr);
      slim->replaceGlobalVariables(nullptr);
      slim->replaceImportedEntities(nullptr);
      slim->replaceMacros(nullptr);
      llvm::DICompileUnit* copy = llvm::MDNode::replaceWithDistinct(std::move(slim));
      copies_.MD()[unit].reset(copy);
      code_.module->getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(copy);
    }
    code_.module->addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                                llvm::DEBUG_METADATA_VERSION);
  }

  llvm::Constant* copy_of(llvm::Constant* original) {
    // This may run inside a mapping, and MapValue makes a mapper of its own for that.
    return llvm::MapValue(original, copies_, llvm::RF_None, nullptr, this);
  }

  llvm::GlobalValue* declare(llvm::GlobalValue& original) {
    constexpr auto external = llvm::GlobalValue::ExternalLinkage;
    if (auto* type = llvm::dyn_cast<llvm::FunctionType>(original.getValueType())) {
      auto* copy = llvm::Function::Create(type, external, original.getName(), *code_.module);
      if (auto* function = llvm::dyn_cast<llvm::Function>(&original)) {
        copy->setAttributes(function->getAttributes());
        copy->setCallingConv(function->getCallingConv());
      }
      return copy;
    }
    auto& variable = llvm::cast<llvm::GlobalVariable>(original);
    auto* copy = new llvm::GlobalVariable{*code_.module,
                                          variable.getValueType(),
                                          variable.isConstant(),
                                          external,
                                          nullptr,
                                          variable.getName(),
                                          nullptr,
                                          variable.getThreadLocalMode()};
    copy->setAlignment(variable.getAlign());
    copy->setUnnamedAddr(variable.getUnnamedAddr());
    return copy;
  }

  void define(llvm::GlobalValue& copy) {
    llvm::GlobalValue* original = originals_.lookup(&copy);
    if (auto* function = llvm::dyn_cast_or_null<llvm::Function>(original))
      define_function(llvm::cast<llvm::Function>(copy), *function);
    else if (auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(original))
      define_variable(llvm::cast<llvm::GlobalVariable>(copy), *variable);
  }

  void define_function(llvm::Function& copy, llvm::Function& original) {
    if (original.isDeclaration()) {
      clean_declaration(copy, code_.imports.contains(copy.getName()));
      return;
    }
    for (auto [from, to] : llvm::zip(original.args(), copy.args())) copies_[&from] = &to;
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(&copy, &original, copies_, llvm::CloneFunctionChangeType::ClonedModule,
                            returns, "", nullptr, nullptr, this);
    // Left in the map, the locals would be tracked through every change that follows.
    for (llvm::Argument& argument : original.args()) copies_.erase(&argument);
    for (llvm::BasicBlock& block : original) {
      copies_.erase(&block);
      for (llvm::Instruction& instruction : block) copies_.erase(&instruction);
    }
    move_group_variables(copy);
    clean_definition(copy);
    bind_specialization_constants();
  }

  void define_variable(llvm::GlobalVariable& copy, llvm::GlobalVariable& original) {
    if (is_group_variable(*original.getValueType())) {
      // A SYCL_EXTERNAL function's image may have the same variable.
      define_in_local_memory(copy);
      copy.setLinkage(llvm::GlobalValue::LinkOnceAnyLinkage);
      if (original.hasLocalLinkage())
        copy.setName(copy.getName() + llvm::Twine(annotation::file_local) + facts_.file_mark);
      return;
    }
    if (begins_with(original, "device_constant_slot")) copy.setConstant(true);
    if (!copy.isConstant() || !original.hasInitializer() || is_type_info(original)) return;
    llvm::Constant* value = original.getInitializer();
    copy.setInitializer(copy_of(is_virtual_table(original) ? without_functions(value) : value));
    copy.setLinkage(llvm::GlobalValue::InternalLinkage);
  }

  /// A kernel may construct a polymorphic object, and needs the table's offsets of virtual bases.
  llvm::Constant* without_functions(llvm::Constant* table) {
    if (llvm::isa<llvm::GlobalValue>(table)) {
      auto* placeholder = llvm::cast<llvm::Constant>(
          code_.module
              ->getOrInsertFunction(virtual_function_placeholder,
                                    llvm::Type::getVoidTy(table->getContext()))
              .getCallee());
      copies_[placeholder] = placeholder;
      return placeholder;
    }
    if (!llvm::isa<llvm::ConstantAggregate>(table)) return table;
    llvm::SmallVector<llvm::Constant*> parts;
    for (const llvm::Use& part : table->operands())
      parts.push_back(without_functions(llvm::cast<llvm::Constant>(part.get())));
    if (auto* type = llvm::dyn_cast<llvm::ArrayType>(table->getType()))
      return llvm::ConstantArray::get(type, parts);
    return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(table->getType()), parts);
  }

  /// A constant of `size` bytes that the launch gives a value.
  llvm::GlobalVariable* import_constant(image::symbol_kind kind, llvm::GlobalValue& on_host,
                                        std::uint64_t size, llvm::MaybeAlign alignment) {
    std::string name = "__falx_constant." + on_host.getName().str();
    if (on_host.hasLocalLinkage()) name += annotation::file_local + facts_.file_mark;
    llvm::GlobalVariable* value = code_.module->getOrInsertGlobal(
        name, llvm::ArrayType::get(llvm::Type::getInt8Ty(on_host.getContext()), size));
    value->setConstant(true);
    value->setAlignment(alignment);
    code_.imports[name] = {kind, &on_host};
    return value;
  }

  /// `__falx_specialization_value(&id, size)` becomes the address of a constant with no value yet.
  void bind_specialization_constants() {
    llvm::Function* marker = code_.module->getFunction("__falx_specialization_value");
    if (!marker) return;
    for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      auto* id = llvm::cast<llvm::GlobalVariable>(call->getArgOperand(0));
      const auto size = llvm::cast<llvm::ConstantInt>(call->getArgOperand(1))->getZExtValue();
      call->replaceAllUsesWith(import_constant(image::symbol_kind::specialization_id,
                                               *originals_.lookup(id), size, id->getAlign()));
      call->eraseFromParent();
    }
  }

  const host_facts& facts_;
  device_code code_{};
  llvm::ValueToValueMapTy copies_;
  llvm::DenseMap<llvm::GlobalValue*, llvm::GlobalValue*> originals_;
};

} // namespace

device_code outline(llvm::GlobalValue& root, llvm::StringRef name, const host_facts& facts) {
  return outliner{*root.getParent(), facts}.run(root, name);
}

void remove_unused(device_code& code) {
  llvm::SmallPtrSet<llvm::GlobalValue*, 32> used;
  walk_from(*code.root, [&](llvm::GlobalValue& value) { used.insert(&value); });
  llvm::SmallVector<llvm::GlobalValue*> unused;
  for (llvm::GlobalValue& value : code.module->global_values())
    if (!used.contains(&value)) unused.push_back(&value);
  for (llvm::GlobalValue* value : unused) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(value))
      function->dropAllReferences();
    else
      llvm::cast<llvm::GlobalVariable>(value)->setInitializer(nullptr);
  }
  for (llvm::GlobalValue* value : unused) {
    value->removeDeadConstantUsers();
    value->eraseFromParent();
  }
}

void each_global_operand(llvm::User& user, llvm::function_ref<void(llvm::GlobalValue&)> visit) {
  for (llvm::Value* operand : user.operand_values()) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand))
      visit(*global);
    else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
      each_global_operand(*llvm::cast<llvm::User>(operand), visit);
  }
}

} // namespace falx::compiler
